# echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" >> .env && docker compose up -d
# Any TRACEKB_* setting goes into .env too. See docs/deployment.md.
name: tracekb

x-tracekb: &tracekb
  build: .
  init: true
  restart: unless-stopped
  env_file:
    - { path: .env, required: false }
  environment:
    TRACEKB_DATABASE_URL: postgresql://tracekb@postgres:5432/tracekb
    TRACEKB_BROKER_URL: redis://redis:6379/0
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Put a POSTGRES_PASSWORD of your own into .env}
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-checked: &checked
  interval: 30s
  timeout: 20s
  start_period: 5m # the first start downloads the model

services:
  web:
    <<: *tracekb
    command: [tracekb, serve, --host, 0.0.0.0, --port, "8000"]
    ports: ["${TRACEKB_LISTEN:-127.0.0.1:8000}:8000"]
    volumes: [indexes:/data, models:/models]
    healthcheck:
      <<: *checked
      test:
        - CMD
        - python
        - -c
        - import sys, http.client as h; c = h.HTTPConnection("127.0.0.1:8000"); c.request("GET", "/healthz"); sys.exit(c.getresponse().status != 200)

  worker:
    <<: *tracekb
    command: [tracekb, worker]
    volumes: [models:/models]
    healthcheck:
      <<: *checked
      test: [CMD, tracekb, worker, --check]

  beat:
    <<: *tracekb
    command: [tracekb, beat]
    healthcheck:
      <<: *checked
      test: [CMD, tracekb, beat, --check]

  postgres:
    image: postgres:17
    restart: unless-stopped
    # Frees the locks of a node whose machine is gone after a minute, not after two hours.
    command: [postgres, -c, tcp_keepalives_idle=30, -c, tcp_keepalives_interval=3]
    shm_size: 256m
    environment:
      POSTGRES_USER: tracekb
      POSTGRES_PASSWORD: *password
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, tracekb]
      interval: 5s
      start_period: 1m

  redis:
    image: redis:7
    restart: unless-stopped
    # It holds nothing that the database does not, so it needs no disk.
    command: [redis-server, --save, "", --appendonly, "no"]
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 5s

volumes:
  database:
  indexes:
  models:

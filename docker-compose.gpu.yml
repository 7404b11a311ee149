# docker compose -f docker-compose.yml -f docker-compose.gpu.yml up -d
# Needs the NVIDIA Container Toolkit. The card only embeds; the first worker keeps the rest.
services:
  worker:
    command: [tracekb, worker, --queues, "jobs,clustering"]
    healthcheck:
      test: [CMD, tracekb, worker, --queues, "jobs,clustering", --check]

  gpu-worker:
    extends: { file: docker-compose.yml, service: worker }
    build:
      args: { TORCH_INDEX: "" }
    command: [tracekb, worker, --queues, embedding]
    environment:
      TRACEKB_DEVICE: cuda
    healthcheck:
      test: [CMD, tracekb, worker, --queues, embedding, --check]
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

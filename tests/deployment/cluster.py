"""The services of docker-compose.yml as plain processes, with a second web node and worker."""

import re
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

from redis import Redis as RedisClient

from tests.deployment import compose
from tests.deployment.outcome import Database, until
from tests.deployment.programs import Program
from tests.deployment.servers import Postgres, Redis, free_port, program
from tests.github.server import FakeGitHub
from tests.processes import COMMAND, environment, tracekb
from triage.vectors import DEFAULT_MODEL

WORKERS = "worker", "embedder"
_GATE = 7
_KEPT = "triage_base", "triage_token", "triage_worker"


class Cluster(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.programs = folder, {}

    def set_up(self):
        commands = {name: one["command"] for name, one in compose.services().items()}
        self.postgres = self.enter_context(Postgres(*commands["postgres"][1:]))
        self.redis = self.enter_context(Redis(*commands["redis"][1:]))
        self.queues = RedisClient("127.0.0.1", self.redis.port)
        self.database = Database(self.postgres.connect)
        self.services = compose.services(password=self.postgres.password)
        self._ports = {5432: self.postgres.port, 6379: self.redis.port, 8000: free_port()}
        given = self.services["web"]["environment"]
        names = "TRACEKB_DATABASE_URL", "TRACEKB_BROKER_URL", "PGPASSWORD"
        self.variables = dict(zip(names, self._here(given[name] for name in names), strict=True))
        self.github = self.enter_context(FakeGitHub())
        self.variables["TRACEKB_GITHUB_URL"] = self.github.url
        self._commands = {
            name: self._here(commands[name][1:]) for name in ("web", "worker", "beat")
        }
        self._commands |= {
            "web2": ["serve", "--port", 0],
            "embedder": ["worker", "--queues", "embedding"],
        }
        self.token = self.run("token").stdout.strip()
        self.database.rows(
            "CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS "
            f"'BEGIN PERFORM pg_advisory_xact_lock_shared({_GATE}); RETURN NULL; END'"
        )

    def run(self, *arguments, **variables):
        return tracekb(self.folder / "terminal", *arguments, **self.variables | variables)

    def launch(self, name, *arguments, **variables):
        """With a data folder of its own. PostgreSQL knows its connections by this name."""
        variables = self.variables | {"PGAPPNAME": name} | variables
        return Program(self.folder / name, self.folder / f"{name}.log", *arguments, **variables)

    def start(self, *names):
        for name in names:
            if name not in self.programs or self.programs[name].process.poll() is not None:
                self.programs[name] = self.enter_context(self.launch(name, *self._commands[name]))

    def start_all(self):
        self.start(*self._commands)
        self.webs = [self.programs[name].server(self.token) for name in ("web", "web2")]
        until(lambda: all(web.call("/healthz") for web in self.webs))
        until(lambda: all(self._has_model(name) for name in WORKERS))

    def stop(self, *names):
        for name in set(names) & set(self.programs):
            self.programs[name].process.terminate()
            self.programs[name].process.wait()

    def discard_programs(self):
        while self.programs:
            self.programs.popitem()[1].close()

    def is_healthy(self, service):
        _, name, *arguments = self._here(self.services[service]["healthcheck"]["test"])
        command = {"tracekb": COMMAND, "python": [sys.executable]}.get(name) or [program(name)]
        variables = environment(self.folder / service, **self.variables)
        return subprocess.run([*command, *arguments], env=variables).returncode == 0

    def empty(self):
        """Under the feet of all that runs, which is also how a restored backup looks to a node."""
        tables = self.database.rows("SELECT tablename FROM pg_tables WHERE tablename ~ '^triage_'")
        with self.write_lock() as connection:
            for table in {name for (name,) in tables} - set(_KEPT):
                connection.execute(f"DELETE FROM {table}")
            connection.execute(
                "INSERT INTO triage_space (model, is_active, error) VALUES (%s, true, '')",
                [DEFAULT_MODEL],
            )

    @contextmanager
    def write_lock(self):
        with self.postgres.connect() as connection, connection.transaction():
            connection.execute("SELECT 1 FROM triage_base FOR UPDATE")
            yield connection

    @contextmanager
    def gate(self, event, table, condition="true"):
        """Holds up each transaction that does this, when it has done all else and would commit."""
        trigger = f"CONSTRAINT TRIGGER gate AFTER {event} ON {table} INITIALLY DEFERRED"
        with self.trigger("gate", f"{trigger} FOR EACH ROW WHEN ({condition})"):
            connection = self.postgres.connect()
            try:
                connection.execute(f"SELECT pg_advisory_lock({_GATE})")
                yield
            finally:
                connection.close()

    @contextmanager
    def trigger(self, function, definition):
        with self.write_lock() as connection:
            connection.execute(f"CREATE {definition} EXECUTE FUNCTION {function}()")
        try:
            yield
        finally:
            table = definition.partition(" ON ")[2].split()[0]
            with self.write_lock() as connection:
                connection.execute(f"DROP TRIGGER {function} ON {table}")

    @contextmanager
    def workers_paused(self):
        """Messages stay in their queues meanwhile."""
        busy = f"SELECT 1 FROM pg_stat_activity WHERE application_name IN {WORKERS} AND state != 'idle'"

        def pause_between_transactions():
            pauses.close()
            time.sleep(0.1)
            for name in WORKERS:
                pauses.enter_context(self.programs[name].paused())
            return not self.database.rows(busy)

        with ExitStack() as pauses:
            until(pause_between_transactions)
            until(lambda: not self.queues.info()["blocked_clients"])
            yield

    def abandon_gated(self):
        """PostgreSQL has the commit already, and would carry it out for a client that is dead."""
        gated = (
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'advisory'"
        )
        until(lambda: not self.database.rows(gated))

    def at_gate(self):
        return self._waiting("wait_event = 'advisory'")

    def at_write_lock(self):
        return self._waiting("query ~ 'triage_base.*FOR UPDATE'")

    def _waiting(self, condition):
        sql = "SELECT application_name FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND "
        return {name for (name,) in self.database.rows(sql + condition)}

    def _has_model(self, name):
        pid = self.programs[name].process.pid
        return self.database.rows(f"SELECT 1 FROM triage_worker WHERE pid = {pid} AND device != ''")

    def _here(self, words):
        """Loopback and free ports stand in for the containers' names and ports."""
        hosts = {"@postgres:": "@127.0.0.1:", "//redis:": "//127.0.0.1:", "0.0.0.0": "127.0.0.1"}
        changes = hosts | {str(port): str(ours) for port, ours in self._ports.items()}
        pattern = "|".join(
            rf"(?<!\w){re.escape(old)}(?!\w)" if old.isdecimal() else re.escape(old)
            for old in changes
        )
        return [re.sub(pattern, lambda found: changes[found[0]], word) for word in words]

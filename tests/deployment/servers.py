"""PostgreSQL and Redis servers of the tests' own, on free loopback ports."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest

from tests.processes import wait_for


def program(name):
    """Skips the test where the program is missing. In CI that is a failure."""
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    if found := shutil.which(name, path=os.pathsep.join([*debian, os.environ["PATH"]])):
        return found
    return missing(name)


def missing(name):
    give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    give_up(f"{name} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Postgres:
    def __init__(self, *options):
        self._initdb, self._postgres = program("initdb"), program("postgres")
        self._options = options
        self.port, self.password = free_port(), secrets.token_hex(12)
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="tracekb-postgres-"))
        (self._folder / "password").write_text(self.password)
        if self._user:
            shutil.chown(self._folder, self._user)
        options = "-D data -U tracekb --pwfile password -A scram-sha-256 -E UTF8 --no-sync"
        assert self._run(self._initdb, *options.split(), "--locale=C.UTF-8").wait() == 0
        self.start()
        with self.connect("postgres") as connection:
            connection.execute("CREATE DATABASE tracekb")
        return self

    def __exit__(self, *_):
        self.stop(signal.SIGQUIT)
        shutil.rmtree(self._folder)

    def url(self, database="tracekb"):
        return f"postgresql://tracekb:{self.password}@127.0.0.1:{self.port}/{database}"

    def connect(self, database="tracekb"):
        return psycopg.connect(self.url(database), autocommit=True)

    def start(self):
        options = "-D", "data", "-F", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""
        self._process = self._run(self._postgres, *options, *self._options)
        wait_for(self._is_ready)

    def stop(self, how=signal.SIGINT):
        """SIGINT is its fast shutdown; after SIGQUIT it has to recover as from a crash."""
        self._process.send_signal(how)
        self._process.wait()

    def _is_ready(self):
        assert self._process.poll() is None, (self._folder / "log").read_text()
        try:
            self.connect("postgres").close()
        except psycopg.OperationalError:
            return False
        return True

    def _run(self, *command):
        with (self._folder / "log").open("a") as log:
            return subprocess.Popen(
                command, cwd=self._folder, user=self._user, stdout=log, stderr=log
            )


class Redis:
    def __init__(self, *options):
        self._command = [program("redis-server"), *options]
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        options = "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""
        self.process = subprocess.Popen([*self._command, *options], stdout=subprocess.DEVNULL)
        wait_for(lambda: socket.create_connection(("127.0.0.1", self.port)).close() is None)

    def stop(self):
        self.process.kill()
        self.process.wait()

    @contextmanager
    def down(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    @contextmanager
    def silent(self):
        """It accepts connections, and answers nothing."""
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

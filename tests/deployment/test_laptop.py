"""SQLite and the built-in runner, killed in each stage and left without room."""

import re
import resource
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest
from filelock import FileLock

from tests.deployment.outcome import (
    CLAIMED,
    STORED,
    THREADS,
    UNEMBEDDED,
    UNGROUPED,
    UNTYPED,
    Database,
    until,
    upload,
)
from tests.deployment.programs import Program
from tests.processes import tracekb

FULL = re.compile("Background work failed.*(database or disk is full|disk I/O error)")
ALL = f"({STORED}) = {len(THREADS)}"
# The write at which a stage is held, and what must be so in the base while it is.
STAGES = {
    "storing": (
        f"INSERT ON triage_thread WHEN ({STORED}) = {len(THREADS) - 1}",
        f"({STORED}) BETWEEN 1 AND {len(THREADS) - 1}",
    ),
    "grouping": (
        f"UPDATE OF grouped ON triage_failure WHEN {ALL} AND ({UNGROUPED}) = 1",
        f"{ALL} AND ({UNGROUPED})",
    ),
    "embedding": (
        f"UPDATE OF data ON triage_vector WHEN {ALL} AND ({UNEMBEDDED}) = 1",
        f"({CLAIMED}) AND ({CLAIMED}) = ({UNEMBEDDED}) AND NOT ({UNGROUPED})",
    ),
    "typing": (
        f"UPDATE OF awaits_discovery ON triage_group WHEN {ALL} AND NOT ({UNEMBEDDED})",
        f"({UNTYPED}) AND NOT ({UNEMBEDDED})",
    ),
}


class Laptop:
    def __init__(self, data, logs):
        self.data, self._logs = data, logs
        self.database = Database.in_folder(data)
        self.token = tracekb(data, "token").stdout.strip()

    def start(self, *arguments):
        return Program(self.data, self._logs / f"{arguments[0]}.log", *arguments)

    def serve(self):
        return self.start("serve", "--port", 0)

    def kill_in(self, stage, start, once_started=lambda program: None):
        """A trigger that never ends holds the stage in the middle of its transaction."""
        write, state = STAGES[stage]
        endless = "WITH RECURSIVE n AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT count(*) FROM n"
        self.database.rows(f"CREATE TRIGGER gate BEFORE {write} BEGIN SELECT ({endless}); END")
        with start() as program:
            once_started(program)
            until(lambda: self.database.one(f"SELECT {state}") and self._is_locked())
            program.kill_9()
            self.database.rows("DROP TRIGGER gate")  # waits for the children to end by themselves
        assert self.database.one(f"SELECT {state}"), stage

    def kill_while_indexing(self, start):
        """No trigger reaches an index, so this tries until it hits between write and commit."""
        indexes, before = self.data / "indexes", self._logs / "indexes"
        shutil.copytree(indexes, before)
        [meta] = indexes.glob("text-*/*/meta.json")
        committed, segments = meta.read_bytes(), set(meta.parent.glob("*.store"))

        def try_once():
            shutil.rmtree(indexes)
            shutil.copytree(before, indexes)
            with start() as program:
                while set(meta.parent.glob("*.store")) == segments:
                    assert program.process.poll() is None
                    time.sleep(0.002)
            return meta.read_bytes() == committed

        until(try_once)

    def _is_locked(self):
        with closing(sqlite3.connect(self.data / "tracekb.sqlite3", timeout=1)) as connection:
            try:
                connection.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError:
                return True
        return False


@pytest.mark.parametrize("victim", ["import", "serve"])
def test_kill_9_in_each_stage(victim, dump, undisturbed, tmp_path):
    laptop = Laptop(tmp_path / "data", tmp_path)
    assert tracekb(laptop.data, "reindex").returncode == 0

    def start():
        return laptop.serve() if victim == "serve" else laptop.start("import", dump)

    def feed(program):
        return victim == "serve" and upload(program.server(laptop.token), dump)

    with FileLock(laptop.data / "text-index.lock"):  # leaves all indexing for its own turn
        laptop.kill_in("storing", start, feed)
        laptop.kill_in("grouping", start)
    laptop.kill_while_indexing(start)
    laptop.kill_in("embedding", start)
    laptop.kill_in("typing", start)
    with laptop.serve() as serve:
        undisturbed.must_match(laptop.database, serve.server(laptop.token))


@pytest.fixture
def small_disk(tmp_path):
    """A file system of its own where that is allowed."""
    disk = tmp_path / "disk"
    disk.mkdir()
    with suppress(OSError):
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", disk])
    yield disk
    if disk.is_mount():
        subprocess.run(["umount", "--lazy", disk], check=True)


@contextmanager
def little_room(disk, program, room):
    if disk.is_mount():
        (disk / "ballast").write_bytes(bytes(shutil.disk_usage(disk).free - room))
        yield
        (disk / "ballast").unlink()
    else:
        limit_file_sizes(program, room)
        yield
        limit_file_sizes(program, resource.RLIM_INFINITY)


def limit_file_sizes(program, size):
    pid = program.process.pid
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    for one in [pid, *(child for children in lists for child in children.read_text().split())]:
        resource.prlimit(int(one), resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_an_upload_goes_on_once_a_full_disk_has_room(small_disk, dump, undisturbed, tmp_path):
    laptop = Laptop(small_disk / "data", tmp_path)
    with laptop.serve() as serve:
        server = serve.server(laptop.token)
        until(lambda: server.call("/healthz") and not laptop.database.one(UNEMBEDDED))
        laptop.database.rows("PRAGMA wal_checkpoint(TRUNCATE)")
        with little_room(small_disk, serve, dump.stat().st_size + 300_000):
            upload(server, dump)
            until(lambda: len(FULL.findall(serve.output)) >= 2)
            assert laptop.database.one(STORED) < len(THREADS)
            assert laptop.database.one("SELECT attempt FROM triage_job") <= 2
        undisturbed.must_match(laptop.database, server)

"""A small dump, and all that must come of it whatever goes wrong on the way."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from itertools import product

import httpx
import pytest

from tests.processes import wait_for
from tests.threads import solved, thread, traceback
from triage.vectors import from_bytes

PATIENCE = 120  # seconds; only a failing test waits them out
_THINGS = "ledger invoice journal voucher receipt budget payroll tariff refund"
_TROUBLES = "locked unbalanced archived unsigned overdue duplicated frozen truncated"
_PLACES = "harbour bakery quarry orchard foundry library vineyard stable"
_KINDS = product(_THINGS.split(), _TROUBLES.split(), _PLACES.split())

# Enough for two batches to store and two to embed.
LOGS = [
    traceback(f"{thing.title()}{trouble.title()}: the {place}'s {thing} is {trouble}", place)
    for thing, trouble, place in _KINDS
]
THREADS = [
    thread(number, log, day=number, comments=solved() if number % 3 else [])
    for number, log in enumerate(LOGS, 1)
]
QUERIES = [*LOGS[::48], LOGS[-1], "the payroll of our bakery is frozen"]

STORED = "SELECT count(*) FROM triage_thread WHERE title LIKE 'Crash report%'"
UNEMBEDDED = "SELECT count(*) FROM triage_vector WHERE data IS NULL"
CLAIMED = f"{UNEMBEDDED} AND claimed_until IS NOT NULL"
UNGROUPED = "SELECT count(*) FROM triage_failure WHERE grouped = 0"
UNTYPED = "SELECT count(*) FROM triage_group WHERE awaits_discovery"
UNFINISHED = "SELECT count(*) FROM triage_job WHERE state IN ('queued', 'running')"

_ROWS = (
    "SELECT number, title, body, state FROM triage_thread",
    "SELECT github_id, post, body FROM triage_comment",
    "SELECT number, position, fingerprint, digest_id, group_id "
    "FROM triage_failure JOIN triage_thread t ON t.id = thread_id",
    "SELECT github_id, grade FROM triage_answer JOIN triage_comment c ON c.id = comment_id",
    "SELECT state FROM triage_job WHERE state != 'done'",
)


class Database:
    def __init__(self, connect):
        self.connect = connect

    @classmethod
    def in_folder(cls, data):
        path = data / "tracekb.sqlite3"
        return cls(lambda: sqlite3.connect(path, PATIENCE, isolation_level=None))

    def rows(self, sql):
        with closing(self.connect()) as connection:
            cursor = connection.execute(sql)
            return cursor.fetchall() if cursor.description else []

    def one(self, sql):
        return self.rows(sql)[0][0]

    def is_settled(self, threads=None):
        left = " + ".join(f"({sql})" for sql in (UNEMBEDDED, UNGROUPED, UNTYPED, UNFINISHED))
        return self.rows(f"SELECT ({STORED}), {left}") == [(threads or len(THREADS), 0)]

    def vectors(self):
        rows = self.rows("SELECT digest_id, data FROM triage_vector ORDER BY digest_id")
        return [digest for digest, _ in rows], from_bytes([data for _, data in rows])


def until(condition):
    return wait_for(condition, PATIENCE)


def upload(server, dump):
    with dump.open("rb") as file:
        reply = _request(server, "POST", "/api/manage/uploads", files={"files": file})
    return reply.json()["id"]


def status(server):
    return _request(server, "GET", "/manage/status").text


def first_found(server, log):
    return next((result["issue"] for result in server.search(log)["results"]), None)


def _request(server, method, path, **options):
    headers = {"Authorization": f"Bearer {server.token}"}
    with httpx.Client(headers=headers, timeout=PATIENCE, trust_env=False) as client:
        return client.request(method, server.url + path, **options).raise_for_status()


@dataclass
class Outcome:
    rows: list
    digests: list
    vectors: object
    replies: list

    @classmethod
    def of(cls, database, server):
        until(database.is_settled)
        caught_up = f"{len(THREADS)} threads, up to date", f"{len(LOGS)} vectors, exact, up to date"
        until(lambda: (page := status(server)) and all(words in page for words in caught_up))
        until(lambda: _is_searched(server))
        rows = [database.rows(sql) for sql in _ROWS]
        return cls(rows, *database.vectors(), [server.search(query) for query in QUERIES])

    def must_match(self, database, *servers):
        for server in servers:
            other = Outcome.of(database, server)
            for theirs, ours in zip(other.rows, self.rows, strict=True):
                assert len(theirs) == len(ours) and sorted(set(theirs) ^ set(ours))[:5] == []
            assert other.digests == self.digests
            assert (other.vectors * self.vectors).sum(axis=1).min() >= 0.999
            for theirs, ours in zip(other.replies, self.replies, strict=True):
                _must_match_but_for_ties(theirs, ours)


def _is_searched(server):
    """The serving process takes an index up a moment after it is written."""
    return first_found(server, LOGS[-1]) == f"acme/ledgerly#{len(LOGS)}"


def _must_match_but_for_ties(theirs, ours):
    assert theirs["verdict"] == ours["verdict"]
    scores = [{r["issue"]: r["score"] for r in reply["results"]} for reply in (theirs, ours)]
    assert len(scores[0]) == len(scores[1]) == 10
    for issue in {*scores[0], *scores[1]}:
        # What one side leaves out must tie with its last result.
        one, other = (found.get(issue, min(found.values())) for found in scores)
        assert one == pytest.approx(other, abs=0.02), issue

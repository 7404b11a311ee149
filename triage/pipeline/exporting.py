"""Everything that was imported or entered, as records. What is derived stays behind."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from typing import Any, BinaryIO

import msgspec
from django.contrib.auth.models import User
from django.db import connection, transaction

from triage import records
from triage.dumps import write_export
from triage.models import Fragment, Repository, SavedSearch, Thread, Tombstone, Vote
from triage.pipeline import curation, entries

BATCH = 100


def export_base(stream: BinaryIO) -> None:
    with _snapshot():
        write_export(_records(), stream)


@contextmanager
def _snapshot() -> Iterator[None]:
    """A transaction that sees one moment of the base, and holds no writer up."""
    connection.ensure_connection()
    if connection.vendor == "sqlite":
        database: Any = connection
        usual, database.transaction_mode = database.transaction_mode, "DEFERRED"
        try:
            with transaction.atomic():
                yield
        finally:
            database.transaction_mode = usual
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            if not connection.savepoint_ids:  # within a caller's transaction, its level holds
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield


def _records() -> Iterator[records.Thread | records.Entry]:
    repositories = Repository.objects.filter(is_sample=False).order_by("key")
    for row in repositories:
        maintainers = sorted(row.listed_maintainers)
        yield entries.Repository(row.name, row.is_private, maintainers).as_entry()
    yield from _threads()
    yield from (shape.as_entry() for shape in _what_people_left())
    yield from curation.export_entries()
    # Last, so that the cursors of a cut-off export never stand for threads that it lacks.
    for row in repositories:
        if row.sync_cursor is not None:
            yield entries.Sync(row.name, row.sync_cursor, row.synced_at).as_entry()


def _threads() -> Iterator[records.Thread]:
    threads = Thread.objects.filter(repository__is_sample=False).order_by("pk")
    for row in threads.select_related("repository").prefetch_related("comments").iterator(BATCH):
        yield replace(row.as_record(), is_private=row.repository.is_private)
    for fragment in Fragment.objects.order_by("key").iterator(BATCH):
        yield msgspec.convert(fragment.record, records.Thread)


def _what_people_left() -> Iterator[entries.Shape]:
    for tombstone in Tombstone.objects.order_by("key").iterator():
        yield entries.Tombstone(tombstone.key, tombstone.created_at)
    votes = Vote.objects.filter(thread__repository__is_sample=False)
    votes = votes.order_by("thread", "created_at", "-helped")
    rows = votes.values_list("thread__repository__name", "thread__number", "helped", "created_at")
    for thread, theirs in groupby(rows.iterator(), key=lambda row: f"{row[0]}#{row[1]}"):
        yield entries.Votes(thread, [row[2:] for row in theirs])
    for search in SavedSearch.objects.order_by("key").iterator(10):
        yield entries.SavedSearch(search.key, search.text, search.options, search.created_at)
    for user in User.objects.order_by("username").prefetch_related("tokens").iterator(BATCH):
        tokens = [entries.Token(t.name, t.hashed, t.created_at) for t in user.tokens.all()]
        facts = {name: getattr(user, name) for name in entries.ACCOUNT_FIELDS}
        yield entries.Account(**facts, tokens=sorted(tokens, key=lambda token: token.hashed))

"""Changes to a repository as a whole."""

from collections.abc import Iterable
from dataclasses import replace

import msgspec
from django.db.models import Q, Value
from django.db.models.functions import Replace
from more_itertools import chunked

from triage import records
from triage.models import Change, Comment, Fragment, Repository, Thread, Tombstone, Vote
from triage.models.threads import named
from triage.pipeline.removing import drop_samples, drop_threads
from triage.pipeline.rulings import set_maintainers
from triage.pipeline.storing import Report, store
from triage.pipeline.writing import writing

BATCH = 200
MAX_MAINTAINER_CHARACTERS = 40_000


def is_deleted(name: str) -> bool:
    return Tombstone.objects.filter(key=name.lower()).exists()


def real_repository(name: str) -> Repository:
    """Finds or makes it. The samples go, as they do when the first real thread comes."""
    with writing() as change:
        drop_samples(change)
        return Repository.objects.get_or_create(key=name.lower(), defaults={"name": name})[0]


def set_private(repository: Repository, is_private: bool) -> None:
    with writing():
        Repository.objects.filter(pk=repository.pk).update(is_private=is_private)
    repository.is_private = is_private


def add_maintainers(repository: Repository, logins: Iterable[str]) -> None:
    if new := sorted(set(logins) - repository.listed_maintainers):
        set_maintainers(repository, "\n".join([repository.maintainers, *new]).strip())


def lift_tombstone(tombstone: Tombstone) -> None:
    """A sync has long passed the thread, so it has to start from the beginning."""
    with writing():
        synced = Repository.objects.filter(sync_cursor__isnull=False)
        for repository in synced.filter(key=tombstone.key.partition("#")[0]):
            repository.sync_cursor = {"repository_id": github_id(repository)}
            repository.save(update_fields=["sync_cursor"])
        tombstone.delete()


def github_id(repository: Repository) -> int | None:
    return (repository.sync_cursor or {}).get("repository_id")


def rename(repository: Repository, name: str) -> None:
    """Keeps its threads, and takes in what the base already holds under the new name."""
    old_name = repository.name
    with writing() as change:
        if other := Repository.objects.filter(key=name.lower()).exclude(pk=repository.pk).first():
            _take_in(repository, other, change)
        repository.name, repository.key = name, name.lower()
        repository.save(update_fields=["name", "key"])
        _carry_tombstones(repository, old_name, change)
        _carry_fragments(repository, old_name)
        _rewrite_links(repository, old_name)
        change.threads += repository.threads.values_list("pk", flat=True)


def _take_in(repository: Repository, other: Repository, change: Change) -> None:
    if other.is_private:
        set_private(repository, True)
    add_maintainers(repository, other.listed_maintainers)
    ids = list(other.threads.values_list("pk", flat=True))
    for some in chunked(ids, BATCH):
        rows = other.threads.filter(pk__in=some).prefetch_related("comments")
        store([replace(row.as_record(), repository=repository.name) for row in rows], Report())
    for number in set(other.threads.exclude(votes=None).values_list("number", flat=True)):
        if twin := repository.threads.filter(number=number).first():
            Vote.objects.filter(thread__repository=other, thread__number=number).update(thread=twin)
    drop_threads(other.threads.all(), change)
    other.delete()


def _carry_tombstones(repository: Repository, old_name: str, change: Change) -> None:
    """The old ones stay, for dumps that were made before the rename."""
    either = Q(key__startswith=f"{old_name.lower()}#") | Q(key__startswith=f"{repository.key}#")
    numbers = {tombstone.key.partition("#")[2] for tombstone in Tombstone.objects.filter(either)}
    keys = [f"{repository.key}#{number}" for number in numbers]
    Tombstone.objects.bulk_create((Tombstone(key=key) for key in keys), ignore_conflicts=True)
    drop_threads(Thread.objects.filter(named(keys)), change)


def _carry_fragments(repository: Repository, old_name: str) -> None:
    either = Q(key__startswith=f"{old_name.lower()}#") | Q(key__startswith=f"{repository.key}#")
    keys = list(Fragment.objects.filter(either).values_list("key", flat=True))
    for some in chunked(keys, BATCH):
        rows = Fragment.objects.filter(key__in=some)
        waiting = [msgspec.convert(row.record, records.Thread) for row in rows]
        rows.delete()
        store([replace(record, repository=repository.name) for record in waiting], Report())


def _rewrite_links(repository: Repository, old_name: str) -> None:
    """GitHub forwards the old links only until someone takes the old name."""
    old, new = f"/{old_name}/", f"/{repository.name}/"
    moved = Replace("url", Value(old), Value(new))
    repository.threads.update(url=moved)
    Comment.objects.filter(thread__repository=repository).update(url=moved)
    for pk, events in list(repository.threads.exclude(references=[]).values_list("pk", "events")):
        events = [event | {"url": event["url"].replace(old, new)} for event in events]
        Thread.objects.filter(pk=pk).update(events=events, rules=0)

"""Stores a batch of records: threads are merged with what the base holds, then read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

import msgspec

from triage import records
from triage.masking import mask_secrets
from triage.merging import in_order, merge
from triage.models import Change, Comment, Fragment, Repository, Thread, Tombstone
from triage.models.base import hash_id
from triage.models.threads import COMMENT_FIELDS, THREAD_FIELDS, named
from triage.pipeline.reading import Stored, read_threads
from triage.pipeline.removing import drop_samples, drop_threads
from triage.pipeline.writing import writing

MAX_LISTED_SKIPS = 200


@dataclass
class Report:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    skipped: int = 0
    pull_requests: int = 0
    taken: int = 0  # records of any kind that were not skipped
    reasons: list[str] = field(default_factory=list)  # for the first skipped records
    notes: list[str] = field(default_factory=list)

    def summary(self) -> str:
        counts = [f"{getattr(self, n):,} {n}" for n in ("added", "updated", "unchanged", "skipped")]
        counts += [f"{self.removed:,} removed"] * bool(self.removed)
        counts += [f"{self.pull_requests:,} pull requests read for fixes"] * bool(
            self.pull_requests
        )
        return ", ".join(counts)

    def skip(self, reason: str) -> None:
        self.skipped += 1
        if len(self.reasons) < MAX_LISTED_SKIPS:
            self.reasons.append(mask_secrets(reason))


def store(batch: Sequence[records.Record], report: Report, *, as_samples: bool = False) -> None:
    """All of the batch goes in, or none. Entries of an export are not this stage's work."""
    skipped_before = report.skipped
    copies: defaultdict[str, list[records.Thread]] = defaultdict(list)
    for record in batch:
        if isinstance(record, records.Thread):
            copies[key_of(record)].append(record)
        elif isinstance(record, records.Skipped):
            report.skip(str(record))
    pulls = [key_of(record) for record in batch if isinstance(record, records.PullRequest)]
    removals = [key_of(record) for record in batch if isinstance(record, records.Removal)]
    with writing() as change:
        _pass_over_deleted(copies, report)
        if not as_samples and any(c.title is not None for cs in copies.values() for c in cs):
            drop_samples(change)
        _store_threads(copies, _repositories(copies.values(), as_samples), report, change)
        Fragment.objects.filter(key__in=pulls).delete()
        if removals:
            report.removed += drop_threads(Thread.objects.filter(named(removals)), change)
    report.pull_requests += len(pulls)
    report.taken += len(batch) - (report.skipped - skipped_before)


def key_of(record: records.Thread | records.PullRequest | records.Removal) -> str:
    return f"{record.repository.lower()}#{record.number}"


def _pass_over_deleted(copies: dict[str, list[records.Thread]], report: Report) -> None:
    names = {*copies, *(key.partition("#")[0] for key in copies)}
    deleted = set(Tombstone.objects.filter(key__in=names).values_list("key", flat=True))
    for key in [key for key in copies if {key, key.partition("#")[0]} & deleted]:
        if any(copy.title is not None for copy in copies.pop(key)):
            report.skip(f"{key}: an admin deleted it; delete its tombstone to import it again")


def _repositories(
    copies: Iterable[list[records.Thread]], as_samples: bool
) -> dict[str, Repository]:
    found: dict[str, Repository] = {}
    for copy in chain.from_iterable(copies):
        if copy.title is None and not copy.is_private:
            continue
        key = copy.repository.lower()
        if key not in found:
            new = {"name": copy.repository, "is_sample": as_samples}
            found[key] = Repository.objects.get_or_create(key=key, defaults=new)[0]
        if copy.is_private and not found[key].is_private:
            found[key].is_private = True
            found[key].save(update_fields=["is_private"])
    return found


def _store_threads(
    copies: dict[str, list[records.Thread]],
    repositories: dict[str, Repository],
    report: Report,
    change: Change,
) -> None:
    checksums = {key: hash_id(msgspec.msgpack.encode(several)) for key, several in copies.items()}
    rows = _rows_that_differ(checksums, report)
    fragments = Fragment.objects.in_bulk([key for key in checksums if key not in rows])
    changed: list[tuple[Thread, records.Thread]] = []
    waiting = []
    for key, checksum in checksums.items():
        row = rows.get(key)
        before = row.as_record() if row else _waiting_record(fragments.get(key))
        record = _merged(before, copies[key])
        if record.title is None:
            if record.comments or record.events:
                waiting.append(Fragment(key=key, record=msgspec.to_builtins(record)))
        elif row and record == before:
            report.unchanged += 1
            Thread.objects.filter(pk=row.pk).update(checksum=checksum)
        else:
            report.updated += row is not None
            report.added += row is None
            row = row or Thread(repository=repositories[record.repository.lower()])
            row.checksum = checksum
            changed.append((row, record))
    Fragment.objects.filter(key__in=fragments).delete()
    Fragment.objects.bulk_create(waiting)
    read_threads(_save(changed), change)


def _rows_that_differ(checksums: dict[str, int], report: Report) -> dict[str, Thread]:
    """Takes the threads that came in just like this last time out of `checksums`."""
    known = Thread.objects.filter(named(checksums))
    differing = {}
    for pk, name, number, old in known.values_list("pk", "repository__key", "number", "checksum"):
        if checksums[f"{name}#{number}"] == old:
            del checksums[f"{name}#{number}"]
            report.unchanged += 1
        else:
            differing[pk] = f"{name}#{number}"
    rows = Thread.objects.filter(pk__in=differing).prefetch_related("repository", "comments")
    return {differing[row.pk]: row for row in rows}


def _waiting_record(fragment: Fragment | None) -> records.Thread | None:
    return msgspec.convert(fragment.record, records.Thread) if fragment else None


def _merged(before: records.Thread | None, copies: list[records.Thread]) -> records.Thread:
    first, *others = [*([before] if before else []), *map(_cleaned, copies)]
    for copy in others:
        first = merge(first, copy)
    return first


def _cleaned(thread: records.Thread) -> records.Thread:
    return replace(
        thread,
        title=thread.title and mask_secrets(thread.title),
        body=thread.body and mask_secrets(thread.body),
        comments=[_masked(comment) for comment in thread.comments],
        events=in_order(thread.events),
        is_private=None,
    )


def _masked(comment: records.Comment) -> records.Comment:
    body = mask_secrets(comment.body)
    return comment if body == comment.body else replace(comment, body=body)


def _save(changed: list[tuple[Thread, records.Thread]]) -> list[Stored]:
    for row, record in changed:
        for name in THREAD_FIELDS:
            setattr(row, name, getattr(record, name))
        row.events = msgspec.to_builtins(record.events)
    old = [row for row, _ in changed if row.pk]
    Comment.objects.filter(thread__in=old).delete()
    for row in old:
        row.save()
    Thread.objects.bulk_create(row for row, _ in changed if not row.pk)
    stored = [Stored(row, record, _comment_rows(row, record)) for row, record in changed]
    Comment.objects.bulk_create(comment for thread in stored for comment in thread.comments)
    return stored


def _comment_rows(row: Thread, record: records.Thread) -> list[Comment]:
    return [
        Comment(thread_id=row.pk, post=post, **{n: getattr(comment, n) for n in COMMENT_FIELDS})
        for post, comment in enumerate(record.comments, 1)
    ]

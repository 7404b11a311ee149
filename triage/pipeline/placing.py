"""Writes the groups and types that readers see: what the rules found, with decisions on top.

Call all of it inside `writing()`.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import date, datetime
from typing import TypeVar

from django.db import connection
from more_itertools import chunked

from triage import clusters, failures
from triage.clusters.catalogue import OTHER, known_type_of, known_types
from triage.clusters.overlay import Overlay
from triage.clusters.packages import packages_of
from triage.models import Answer, Failure, FailureType, Group, Identity, Member, Thread

RULES = failures.RULES_VERSION * 1000 + clusters.RULES_VERSION
BATCH = 1000

T = TypeVar("T", int, str)


def found_group(leader: Failure) -> Group:
    known = known_type_of(leader.reading)
    return Group(
        found_type_id=known or OTHER,
        failure_type_id=known or OTHER,
        digest=None if known else leader.digest_id,
        awaits_discovery=not known,
    )


def save_groups(groups: Collection[Group]) -> None:
    """A group that had a discovered type shows it until it is discovered again."""
    if not groups:
        return
    FailureType.objects.bulk_create(
        (FailureType(pk=known.id, found_name=known.name) for known in known_types().values()),
        update_conflicts=True,
        update_fields=["found_name"],
        unique_fields=["id"],
    )
    old = Group.objects.filter(pk__in=[g.pk for g in groups], found_type__round__isnull=False)
    discovered = dict(old.values_list("pk", "found_type"))
    for group in groups:
        if group.awaits_discovery:
            group.found_type_id = discovered.get(group.pk, OTHER)
    Group.objects.bulk_create(
        groups,
        update_conflicts=True,
        update_fields=["rules", "moved_to", "found_type", "digest", "awaits_discovery"],
        unique_fields=["id"],
    )


def retype(group_ids: Iterable[str], overlay: Overlay) -> None:
    for some in batches(group_ids):
        wrong = defaultdict(list)
        groups = Group.objects.filter(pk__in=some).exclude(found_type=None)
        for pk, found, shown in groups.values_list("pk", "found_type", "failure_type"):
            if (right := overlay.type_of(pk, found)) != shown:
                wrong[right].append(pk)
        for type_id, ids in wrong.items():
            Group.objects.filter(pk__in=ids).update(failure_type=type_id)
            Member.objects.filter(group__in=ids).update(failure_type=type_id)


def place(thread_ids: Iterable[int], overlay: Overlay) -> None:
    """Sets the group of these threads' failures, and writes their members anew."""
    for some in batches(thread_ids):
        threads = (
            Thread.objects.select_related("repository")
            .only("state", "closed_at", "repository__key")
            .in_bulk(some)
        )
        rows = _grouped(some, overlay)
        types = _types_of(rows, overlay)
        answers = Answer.objects.filter(thread__in=some).values_list(
            "thread", "post", "grade", "comment__created_at"
        )
        graded = {(thread, post): (grade, at) for thread, post, grade, at in answers}
        firsts = {(row.thread_id, row.group_id): row for row in reversed(rows)}
        Member.objects.filter(thread__in=some).delete()
        Member.objects.bulk_create(
            _member(
                row,
                threads[row.thread_id],
                types[row.group_id or ""],
                *graded.get((row.thread_id, row.post), ("", None)),
            )
            for row in firsts.values()
        )


def batches(ids: Iterable[T]) -> Iterator[list[T]]:
    return chunked(sorted(ids), BATCH)


def _grouped(threads: list[int], overlay: Overlay) -> list[Failure]:
    rows = list(Failure.objects.filter(thread__in=threads).order_by("thread", "position"))
    known = Identity.objects.filter(pk__in={row.identity for row in rows})
    found = dict(known.values_list("pk", "group"))
    rows = [row for row in rows if row.identity in found]
    moves = []
    for row in rows:
        group = overlay.group_of(row.identity, row.thread_id, found[row.identity])
        if group != row.group_id:
            row.group_id = group
            moves.append((group, row.pk))
    with connection.cursor() as cursor:
        cursor.executemany("UPDATE triage_failure SET group_id = %s WHERE id = %s", moves)
    return rows


def _types_of(rows: list[Failure], overlay: Overlay) -> dict[str, str]:
    """A group that staff made has no leader, so its first failure gives it a type."""
    firsts = {row.group_id or "": row for row in reversed(rows)}
    groups = Group.objects.filter(pk__in=firsts)
    untyped = {
        pk: found_group(firsts[pk])
        for pk in groups.filter(found_type=None).values_list("pk", flat=True)
    }
    for pk, group in untyped.items():
        group.pk = pk
    save_groups(untyped.values())
    retype(firsts, overlay)
    return dict(groups.values_list("pk", "failure_type"))


def _member(
    row: Failure, thread: Thread, type_id: str, grade: str, answered_at: datetime | None
) -> Member:
    day, is_solved = _day(row.reported_at), grade in ("fixed", "confirmed")
    packages = packages_of(row.reading, thread.repository.key)
    return Member(
        failure_id=row.pk,
        thread_id=row.thread_id,
        group_id=row.group_id,
        failure_type_id=type_id,
        repository_id=row.repository_id,
        package=packages[0][:100] if packages else "",
        day=day,
        month=day.year * 12 + day.month - 1 if day else None,
        is_cause=row.reading.kind == "cause",
        is_answered=bool(grade),
        is_solved=is_solved,
        is_waiting=thread.state == "open" and row.position == row.post == 0 and not is_solved,
        fixed_on=_day(answered_at or thread.closed_at) if grade == "fixed" else None,
    )


def _day(time: datetime | None) -> date | None:
    return time.date() if time else None

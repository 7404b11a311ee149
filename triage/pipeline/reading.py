"""Derives a thread's failures and answers, and does so again when the rules change."""

from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass

import msgspec
from django.db.models import Q, QuerySet
from django.db.models.functions import Lower

from triage import answers, clusters, failures, records
from triage.clusters.identity import identity_of
from triage.models import Answer, Change, Closer, Comment, Digest, Failure, Repository, Thread
from triage.pipeline.carrying import carry_over
from triage.pipeline.embedding import drop_unused_digests, request_vectors
from triage.pipeline.writing import writing

RULES = (failures.RULES_VERSION * 1000 + answers.RULES_VERSION) * 1000 + clusters.RULES_VERSION
BATCH = 300
FAILURES_PER_POST = 5
FAILURES_PER_THREAD = 50


@dataclass
class Stored:
    row: Thread
    record: records.Thread
    comments: list[Comment]


def unread() -> QuerySet[Thread]:
    return Thread.objects.filter(rules__lt=RULES)


def read_outstanding() -> bool:
    """Reads one batch again. Returns whether there was one."""
    if not unread().exists():
        return False
    with writing() as change:
        reread(unread()[:BATCH], change)
    return True


def reread(threads: QuerySet[Thread], change: Change) -> None:
    rows = threads.prefetch_related("repository", "comments")
    read_threads([Stored(row, row.as_record(), list(row.comments.all())) for row in rows], change)


def read_threads(threads: list[Stored], change: Change) -> None:
    if not threads:
        return
    ids = [thread.row.pk for thread in threads]
    maintainers = _maintainers(threads)
    found = {thread.row.pk: _failures_in(thread) for thread in threads}
    new = [failure for rows in found.values() for failure in rows]
    old = list(Failure.objects.filter(thread__in=ids))
    Failure.objects.filter(thread__in=ids).delete()
    request_vectors({failure.reading.digest for failure in new})
    Failure.objects.bulk_create(new)
    drop_unused_digests({failure.digest_id for failure in old}, change)
    Answer.objects.filter(thread__in=ids).delete()
    Answer.objects.bulk_create(
        answer
        for thread in threads
        for answer in _answers_in(
            thread, found[thread.row.pk], maintainers[thread.row.repository_id]
        )
    )
    carry_over(old, new, {thread.row.pk for thread in threads if thread.row.rules != RULES})
    for thread in threads:
        if (references := answers.referenced_threads(thread.record)) != thread.row.references:
            Thread.objects.filter(pk=thread.row.pk).update(references=references)
    Thread.objects.filter(pk__in=ids).exclude(rules=RULES).update(rules=RULES)
    change.threads += ids


def roles_changed(repository_id: int, logins: Set[str]) -> None:
    """Has the threads in which these people commented read again."""
    theirs = Comment.objects.annotate(login=Lower("author")).filter(
        ~Q(association__in=["OWNER", "MEMBER", "COLLABORATOR"]),
        thread__repository=repository_id,
        login__in=logins,
    )
    Thread.objects.filter(pk__in=theirs.values("thread")).update(rules=0)


def _maintainers(threads: list[Stored]) -> dict[int, set[str]]:
    closers: defaultdict[Repository, set[str]] = defaultdict(set)
    for thread in threads:
        closers[thread.row.repository] |= answers.closers(thread.record)
    known = {}
    for repository, logins in closers.items():
        if new := logins - set(repository.closers.values_list("login", flat=True)):
            Closer.objects.bulk_create(Closer(repository=repository, login=n) for n in new)
            roles_changed(repository.pk, new)
        known[repository.pk] = repository.all_maintainers()
    return known


def _failures_in(thread: Stored) -> list[Failure]:
    rows: dict[str, Failure] = {}
    for post, found in _readings(thread.record):
        dated = thread.record.comments[post - 1] if post else thread.record
        for rank, failure in enumerate(found[:FAILURES_PER_POST]):
            if failure.fingerprint not in rows and len(rows) < FAILURES_PER_THREAD:
                row = rows[failure.fingerprint] = Failure(
                    thread_id=thread.row.pk,
                    position=len(rows),
                    post=post,
                    rank=rank,
                    fingerprint=failure.fingerprint,
                    identity=identity_of(failure, found[0], thread.record),
                    digest_id=Digest.id_of(failure.digest),
                    repository_id=thread.row.repository_id,
                    reported_at=dated.created_at,
                    data=msgspec.to_builtins(failure),
                )
                row.reading = failure
    return list(rows.values())


def _readings(thread: records.Thread) -> Iterator[tuple[int, list[failures.Failure]]]:
    in_body = failures.read_failures(thread.body or "")
    # A title that repeats the body's error, often cut short, is no second failure.
    in_title = [
        failure
        for failure in failures.read_failures(thread.title or "")
        if all(failure.name != other.name for other in in_body)
    ]
    yield 0, sorted([*in_body, *in_title], key=lambda failure: failure.kind != "cause")
    for post, comment in enumerate(thread.comments, 1):
        yield post, failures.read_failures(comment.body)


def _answers_in(thread: Stored, found: list[Failure], maintainers: Set[str]) -> Iterator[Answer]:
    rulings = [comment.ruling for comment in thread.comments]
    rejected = {position for position, ruling in enumerate(rulings) if ruling == "rejected"}
    pinned = rulings.index("pinned") if "pinned" in rulings else None
    for post in sorted({0, *(failure.post for failure in found)}) if rulings else ():
        answer = answers.pick_answer(
            thread.record,
            maintainers,
            question=post - 1 if post else None,
            rejected=rejected,
            pinned=None if post else pinned,
        )
        if answer:
            reply = answers.maintainer_reply(thread.record, maintainers, answer)
            yield Answer(
                thread_id=thread.row.pk,
                post=post,
                comment_id=thread.comments[answer.position].pk,
                role=answer.role,
                grade=answer.grade,
                version=answer.version,
                fix_url=answer.fix_url,
                maintainer_reply_id=None
                if reply is None or reply in rejected
                else thread.comments[reply].pk,
            )

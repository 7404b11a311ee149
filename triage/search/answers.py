"""Finds the answer to show for a thread: its own, or that of the thread it points to."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet

from triage.models import Answer, Group, Thread
from triage.models.threads import named
from triage.records import is_repository_name
from triage.search.results import QuotedAnswer, QuotedComment

MAX_HOPS = 4
_COMMENT = ("github_id", "post", "url", "author", "body", "created_at")


@dataclass
class Found:
    answer: QuotedAnswer | None = None
    unimported_links: list[str] = field(default_factory=list)


def visible_threads(sees_private: bool) -> QuerySet[Thread]:
    threads = Thread.objects.select_related("repository")
    return threads if sees_private else threads.filter(repository__is_private=False)


def find_thread(repository: str, number: int, sees_private: bool) -> Thread | None:
    if not is_repository_name(repository):
        return None
    threads = visible_threads(sees_private)
    return threads.filter(repository__key=repository.lower(), number=number).first()


def own_answers(threads: Iterable[Thread]) -> dict[tuple[int, int], QuotedAnswer]:
    """By thread id and the post that is answered."""
    names = {thread.pk: thread.name for thread in threads}
    comments = [f"{which}__{n}" for which in ("comment", "maintainer_reply") for n in _COMMENT]
    rows = Answer.objects.filter(thread__in=names).values(
        "thread", "post", "role", "grade", "version", "fix_url", *comments
    )
    return {(row["thread"], row["post"]): _quoted(row, names[row["thread"]]) for row in rows}


def best_answers(posts: Mapping[Thread, int], sees_private: bool) -> dict[int, Found]:
    """For each thread, by id, the answer to the given post."""
    own = own_answers(posts)
    found = {thread.pk: Found(own.get((thread.pk, post))) for thread, post in posts.items()}
    pointing = [
        thread
        for thread, post in posts.items()
        if thread.references and post == 0 and _is_weak(found[thread.pk].answer, thread)
    ]
    linked = _linked_threads(pointing, sees_private)
    theirs = own_answers(linked.values()) if linked else {}
    for thread in pointing:
        for name in _trail(thread, linked):
            target = linked.get(name.lower())
            if target is None:
                found[thread.pk].unimported_links.append(name)
            elif not _is_weak(answer := theirs.get((target.pk, 0)), target):
                found[thread.pk].answer = answer
                break
    return found


def group_answer(group: Group | None) -> QuotedAnswer | None:
    if group is None or not group.answer:
        return None
    return QuotedAnswer(
        None, 0, None, group.answer_author, group.answer, None, None, "maintainer", "suggested"
    )


def _is_weak(answer: QuotedAnswer | None, thread: Thread) -> bool:
    """No answer, or one that does little more than point to another thread."""
    if answer is None:
        return True
    numbers = [name.rpartition("#")[2] for name in thread.references]
    points = any(f"#{n}" in answer.body or f"/issues/{n}" in answer.body for n in numbers)
    return points and answer.grade != "fixed" and len(answer.body) < 200


def _linked_threads(threads: list[Thread], sees_private: bool) -> dict[str, Thread]:
    linked: dict[str, Thread] = {}
    for _ in range(MAX_HOPS):
        wanted = {name.lower() for thread in threads for name in thread.references} - set(linked)
        if not wanted:
            break
        threads = list(visible_threads(sees_private).filter(named(wanted)).defer("body", "events"))
        linked |= {thread.name.lower(): thread for thread in threads}
    return linked


def _trail(start: Thread, linked: Mapping[str, Thread]) -> list[str]:
    """The names that can be reached from a thread, nearest first, each once."""
    trail = {start.name.lower(): start.name}
    reached = [start]
    for _ in range(MAX_HOPS):
        new = {n.lower(): n for t in reached for n in t.references if n.lower() not in trail}
        trail |= new
        reached = [linked[key] for key in new if key in linked]
    return list(trail.values())[1:]


def _quoted(row: Mapping[str, Any], issue: str) -> QuotedAnswer:
    has_reply = row["maintainer_reply__post"] is not None
    return QuotedAnswer(
        **_comment(row, "comment"),
        issue=issue,
        role=row["role"],
        grade=row["grade"],
        version=row["version"] or None,
        fix_url=row["fix_url"] or None,
        maintainer_reply=QuotedComment(**_comment(row, "maintainer_reply")) if has_reply else None,
    )


def _comment(row: Mapping[str, Any], which: str) -> dict[str, Any]:
    github_id, post, url, author, body, date = (row[f"{which}__{name}"] for name in _COMMENT)
    return {
        "comment_id": github_id,
        "post": post,
        "url": url or None,
        "author": author,
        "body": body,
        "date": date,
    }

"""GitHub's REST objects as records. Every other format is translated into these objects first."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Literal

from triage.dumps.events import read_event, read_fixes
from triage.dumps.source import is_pull_request, locate, page_url
from triage.dumps.values import (
    MAX_INTEGER,
    BadRecord,
    Json,
    integer,
    is_blank,
    is_true,
    line,
    login_of,
    mapping,
    moment,
    objects,
    text,
    word,
)
from triage.records import Comment, Event, PullRequest, Record, Thread

_UPVOTES = ("+1", "heart", "hooray", "rocket")
_DOWNVOTES = ("-1", "confused")
_NUMPY_LABEL = re.compile(r"'name': '([^']*)'")  # as pandas prints an array into a CSV cell
_COMMENT_ANCHOR = re.compile(r"#(?:issue|discussion)comment-([0-9]{1,18})$")


def read_issue(item: Json, repository: str | None) -> Iterator[Record]:
    """An issue or a pull request, with whatever comments and events it holds."""
    repository, number = locate(item, repository)
    if is_pull_request(item):
        yield PullRequest(repository, number)
        yield from read_fixes(item, repository)
    elif item.get("title") is None:
        raise BadRecord(f"issue {number} has no title")
    else:
        yield _thread(item, repository, number)


def read_fragment(item: Json, repository: str | None) -> Iterator[Record]:
    """Comments and events under an issue of which only the number or the link is known."""
    if is_pull_request(item):
        return
    thread = Thread(*locate(item, repository))
    _add_activity(thread, item)
    if thread.comments or thread.events:
        yield thread


def read_comment(item: Json, repository: str | None) -> Iterator[Record]:
    issue = {**item, "number": item.get("issue_number"), "comment_data": [item]}
    yield from read_fragment(issue, repository)


def _thread(item: Json, repository: str, number: int) -> Thread:
    count = item.get("comments")
    private = mapping(item.get("repository")).get("private")
    thread = Thread(
        repository,
        number,
        title=line(item["title"]),
        body=text(item["body"]) if "body" in item else None,
        url=page_url(item),
        state=_state(item.get("state")),
        state_reason=_keyword(item.get("state_reason")).lower(),
        author=login_of(item.get("user")),
        association=_keyword(item.get("author_association")).upper(),
        labels=_labels(item.get("labels")),
        created_at=moment(item.get("created_at"), "created_at"),
        updated_at=moment(item.get("updated_at"), "updated_at"),
        closed_at=moment(item.get("closed_at"), "closed_at"),
        comment_count=None if isinstance(count, list | dict) else integer(count, "comments"),
        is_private=None if private is None else is_true(private),
    )
    _add_activity(thread, item)
    closer = login_of(item.get("closed_by"))
    if closer and thread.state == "closed" and all(e.kind != "closed" for e in thread.events):
        thread.events.append(Event("closed", closer, thread.closed_at))
    thread.has_all_comments = (
        "comment_data" in item
        and "/discussions/" not in thread.url  # its count leaves out the replies
        and thread.updated_at is not None
        and thread.comment_count == len(thread.comments)
        and all(comment.github_id for comment in thread.comments)
    )
    return thread


def _add_activity(thread: Thread, item: Json) -> None:
    timeline = [
        event
        for field in ("event_data", "timeline_data", "events", "timeline")
        if field in item
        for event in objects(item[field])
    ]
    events = (read_event(event, thread.url) for event in timeline)
    thread.events = list(dict.fromkeys(filter(None, events)))
    posts = _posts(item) + [event for event in timeline if event.get("event") == "commented"]
    comments: dict[object, Comment] = {}
    for comment in map(_comment, posts):
        comments.setdefault(comment.github_id or object(), comment)
    thread.comments = list(comments.values())


def _posts(item: Json) -> list[Json]:
    for field in ("comment_data", "comments", "comments_data", "comments_list"):
        if isinstance(posts := item.get(field), list):
            return objects([{"body": post} if isinstance(post, str) else post for post in posts])
    return []


def _comment(item: Json) -> Comment:
    user = item.get("user") or item.get("actor")
    author = login_of(user)
    url = page_url(item)
    upvotes, downvotes = _votes(item.get("reactions"))
    return Comment(
        body=text(item.get("body")),
        github_id=_comment_id(item.get("id"), url),
        url=url,
        author=author,
        association=_keyword(item.get("author_association")).upper(),
        is_bot=author.endswith("[bot]") or mapping(user).get("type") == "Bot",
        created_at=moment(item.get("created_at"), "a comment's created_at"),
        updated_at=moment(item.get("updated_at"), "a comment's updated_at"),
        upvotes=upvotes,
        downvotes=downvotes,
        is_hidden=bool(item.get("minimized")),
        is_marked_answer=bool(item.get("is_answer")),
    )


def _comment_id(value: object, url: str) -> int | None:
    if type(value) is int and 0 < value <= MAX_INTEGER:
        return value
    found = _COMMENT_ANCHOR.search(url) or re.fullmatch(r"([0-9]{1,18})(?:\.0)?", word(value))
    return int(found[1]) if found else None


def _votes(reactions: object) -> tuple[int | None, int | None]:
    if isinstance(reactions, list):
        reactions = Counter(word(reaction.get("content")) for reaction in objects(reactions))
    if not isinstance(reactions, dict):
        return None, None
    up, down = (
        min(sum(integer(reactions.get(name, 0), name) or 0 for name in names), 2**31 - 1)
        for names in (_UPVOTES, _DOWNVOTES)
    )
    return up, down


def _keyword(value: object) -> str:
    return word(value)[:30].replace(" ", "_") if value else ""


def _state(value: object) -> Literal["open", "closed", ""]:
    state = word(value).lower()
    if state in ("open", "opened", "reopened"):
        return "open"
    if state == "closed":
        return "closed"
    if is_blank(state):
        return ""
    raise BadRecord(f"state is {value!r:.40}, not open or closed")


def _labels(value: object) -> list[str] | None:
    if isinstance(value, str):
        value = _NUMPY_LABEL.findall(value) if value.startswith("[{") else value.split(",")
    if not isinstance(value, list):
        return None
    names = (word(label.get("name") if isinstance(label, dict) else label) for label in value)
    return [name for name in names if name]

"""GitHub's REST objects as records. Every other format is translated into these objects first."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import Literal
from urllib.parse import unquote

from triage.dumps.source import REPOSITORY, linked, locate
from triage.dumps.values import (
    MAX_INTEGER,
    BadRecord,
    Json,
    integer,
    is_blank,
    is_true,
    line,
    mapping,
    moment,
    objects,
    text,
    web_url,
    word,
)
from triage.records import Comment, Event, PullRequest, Record, Thread

_UPVOTES = ("+1", "heart", "hooray", "rocket")
_DOWNVOTES = ("-1", "confused")
_COMMENT_ANCHOR = re.compile(r"#(?:issue|discussion)comment-([0-9]{1,18})$")
_PULL_URL = re.compile(r"/pulls?/\d+/?(?:#[\w-]*)?$")
_NOT_PROSE = re.compile(r"<!--.*?(?:-->|\Z)|```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
_CLOSES = re.compile(
    r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]+"
    rf"(?:({REPOSITORY})?#|https?://[^/\s]+/({REPOSITORY})/issues/)([1-9][0-9]{{0,17}})\b",
    re.IGNORECASE,
)


def read_issue(item: Json, repository: str | None) -> Iterator[Record]:
    """An issue or a pull request, with whatever comments and events it holds."""
    repository, number = locate(item, repository)
    if is_pull_request(item):
        yield PullRequest(repository, number)
        yield from _fixes(item, repository)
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


def is_pull_request(item: Json) -> bool:
    marker = item.get("pull_request")
    # Old dumps, and tables with a fixed schema, give every issue this object filled with nulls.
    is_marked = any(marker.values()) if isinstance(marker, dict) else is_true(marker)
    link = web_url(item.get("html_url") or item.get("url"))
    return is_marked or "merged_at" in item or bool(_PULL_URL.search(link))


def page_url(item: Json) -> str:
    """The link that a person can open."""
    url = web_url(item.get("html_url"))
    if not url and not re.match(r"https?://(?:api\.|[^/]+/api/v3/)", web_url(item.get("url"))):
        return web_url(item.get("url"))
    return url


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
        author=_login(item.get("user")),
        association=_keyword(item.get("author_association")).upper(),
        labels=_labels(item.get("labels")),
        created_at=moment(item.get("created_at"), "created_at"),
        updated_at=moment(item.get("updated_at"), "updated_at"),
        closed_at=moment(item.get("closed_at"), "closed_at"),
        comment_count=None if isinstance(count, list | dict) else integer(count, "comments"),
        is_private=None if private is None else is_true(private),
    )
    _add_activity(thread, item)
    closer = _login(item.get("closed_by"))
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
    author = _login(user)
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


def read_event(item: Json, issue_url: str = "") -> Event | None:
    """None for the many events that say nothing about how a thread was resolved."""
    name = item.get("event")
    if name not in ("closed", "reopened", "marked_as_duplicate", "cross-referenced"):
        return None
    actor, at = _login(item.get("actor")), moment(item.get("created_at"), "an event's created_at")
    if name == "closed":
        return Event("closed", actor, at, _commit_url(item, issue_url))
    if name == "reopened":
        return Event("reopened", actor, at)
    if name == "marked_as_duplicate":
        return Event("duplicate", actor, at, page_url(mapping(item.get("canonical"))))
    pull = mapping(mapping(item.get("source")).get("issue"))
    if not is_pull_request(pull):
        return None
    merged_at = _merged_at(pull)
    if merged_at and (item.get("closes") or _says_it_closes(pull, issue_url)):
        return _fixed(pull)
    return Event("mentioned", actor, at, page_url(pull), merged_at)


def _commit_url(event: Json, issue_url: str) -> str:
    if url := web_url(event.get("commit_url")):
        return re.sub(
            r"//(?:api\.)?([^/]+)/(?:api/v3/)?repos/(.+)/commits/", r"//\1/\2/commit/", url
        )
    home, found, _ = issue_url.rpartition("/issues/")
    commit = word(event.get("commit_id"))
    return web_url(f"{home}/commit/{commit}") if found and commit else ""


def _merged_at(pull: Json) -> datetime | None:
    value = pull.get("merged_at") or mapping(pull.get("pull_request")).get("merged_at")
    return moment(value, "merged_at")


def _fixed(pull: Json) -> Event:
    merged_at = _merged_at(pull)
    return Event("fixed", _login(pull.get("user")), merged_at, page_url(pull), merged_at)


def _closed_issues(pull: Json, repository: str) -> list[tuple[str, int]]:
    base = mapping(pull.get("base"))
    if mapping(base.get("repo")).get("default_branch") not in (None, base.get("ref")):
        return []
    prose = _NOT_PROSE.sub(" ", f"{text(pull.get('title'))}\n{text(pull.get('body'))}")
    found = ((m[1] or m[2] or repository, int(m[3])) for m in _CLOSES.finditer(prose))
    return list(dict.fromkeys(found))


def _says_it_closes(pull: Json, issue_url: str) -> bool:
    repository, number = linked({"url": issue_url})
    closed = _closed_issues(pull, linked(pull)[0] or "")
    return any(f"{name}#{n}".lower() == f"{repository}#{number}".lower() for name, n in closed)


def _fixes(pull: Json, repository: str) -> Iterator[Thread]:
    if _merged_at(pull):
        for name, number in _closed_issues(pull, repository):
            yield Thread(name, number, events=[_fixed(pull)])


def _login(user: object) -> str:
    """From a user object, a login or a profile's URL. A deleted account has none."""
    login = word(user.get("login") if isinstance(user, dict) else user)
    if login.startswith("app/"):
        return "" if login == "app/" else f"{login.removeprefix('app/')}[bot]"
    if "/" in login:
        login = unquote(login.rpartition("/")[2], "ascii").replace("\0", "")
    return "" if login == "ghost" else login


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
        value = value.split(",")
    if not isinstance(value, list):
        return None
    names = (word(label.get("name") if isinstance(label, dict) else label) for label in value)
    return [name for name in names if name]

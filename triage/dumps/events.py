"""GitHub's timeline events and pull requests, reduced to what tells how a thread was resolved."""

import re
from collections.abc import Iterator
from datetime import datetime

from triage.dumps.source import is_pull_request, linked, page_url
from triage.dumps.values import Json, login_of, mapping, moment, text, web_url, word
from triage.records import REPOSITORY, Event, Thread

_NOT_PROSE = re.compile(r"<!--.*?(?:-->|\Z)|```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
_CLOSES = re.compile(
    r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]+"
    rf"(?:({REPOSITORY})?#|https?://[^/\s]+/({REPOSITORY})/issues/)([1-9][0-9]{{0,17}})\b",
    re.IGNORECASE,
)


def read_event(item: Json, issue_url: str = "") -> Event | None:
    """None for the many events that say nothing about how a thread was resolved."""
    name = item.get("event")
    if name not in ("closed", "reopened", "marked_as_duplicate", "cross-referenced"):
        return None
    actor, at = login_of(item.get("actor")), moment(item.get("created_at"), "an event's created_at")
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
    return Event("fixed", login_of(pull.get("user")), merged_at, page_url(pull), merged_at)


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


def read_fixes(pull: Json, repository: str) -> Iterator[Thread]:
    """A fragment for each issue that a merged pull request says it closes."""
    if _merged_at(pull) or word(pull.get("state")).lower() == "merged":
        for name, number in _closed_issues(pull, repository):
            yield Thread(name, number, events=[_fixed(pull)])

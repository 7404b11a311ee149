"""JSON formats that wrap or reshape REST objects: GH Archive, backups, migrations, The Stack."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from triage.dumps import rest
from triage.dumps.events import read_event
from triage.dumps.source import checked_repository, linked, named_repository
from triage.dumps.values import BadRecord, Json, mapping, objects, text, word
from triage.records import Record, Thread


def read_archive_event(event: Json, repository: str | None) -> Iterator[Record]:
    """GH Archive, and the events API that it records."""
    if event.get("type") not in ("IssuesEvent", "IssueCommentEvent", "PullRequestEvent"):
        return
    payload = mapping(event["payload"])
    issue = payload.get("issue", payload.get("pull_request"))
    if not isinstance(issue, dict):
        raise BadRecord("this GH Archive event holds no issue text, as is usual before 2015")
    issue = {**issue, "comments_list": [payload.get("comment")]}
    if event["type"] == "PullRequestEvent":
        issue.setdefault("pull_request", True)
    if isinstance(event.get("public"), bool):
        issue["repository"] = {"private": not event["public"]}
    issue["events"] = [{**event, "event": payload.get("action")}]
    yield from rest.read_issue(issue, named_repository(event) or repository)


def read_bundle(bundle: Json, repository: str | None) -> Iterator[Record]:
    """An issue beside its comments and events, as github-metadata-backup and webhooks have it."""
    issue = {**mapping(bundle.get("issue") or bundle.get("pull"))}
    for field in ("events", "timeline", "repository"):
        if field in bundle:
            issue[field] = bundle[field]
    if "pull" in bundle:
        issue["pull_request"] = True
    elif isinstance(bundle.get("comments"), list):
        issue["comment_data"] = bundle["comments"]
    elif "comment" in bundle and bundle.get("action") != "deleted":
        issue["comments_list"] = [bundle["comment"]]
    elif "event" in bundle:
        issue["events"] = [bundle]
    yield from rest.read_issue(issue, repository)


def is_migration(item: Json) -> bool:
    """Only a migration archive's records have a lower-case type and a URL but no id."""
    kind = item.get("type")
    return isinstance(kind, str) and kind.islower() and "url" in item and "id" not in item


def read_migration(item: Json, repository: str | None) -> Iterator[Record]:
    kind = item["type"]
    if kind in ("issue", "pull_request"):
        labels = item.get("labels")
        if isinstance(labels, list):
            labels = [unquote(text(label).rpartition("/labels/")[2]) for label in labels]
        state = "closed" if item.get("closed_at") else "open"
        yield from rest.read_issue({"state": state, **item, "labels": labels}, repository)
    elif kind == "issue_comment":
        yield from rest.read_comment({**item, "issue_url": item.get("issue")}, repository)
    elif kind == "issue_event" and read_event(item):
        yield from rest.read_fragment({**item, "events": [_with_commit(item)]}, repository)
    elif kind == "repository":
        yield from read_repository(item, repository)


def _with_commit(event: Json) -> Json:
    home, commit = event.get("commit_repository"), event.get("commit_id")
    return {**event, "commit_url": f"{word(home)}/commit/{word(commit)}"} if commit else event


def read_repository(item: Json, repository: str | None) -> Iterator[Record]:
    """Only threads can say that a repository is private, so an empty fragment carries that."""
    if item.get("private") is True:
        name = checked_repository(linked(item)[0] or word(item.get("full_name")))
        yield Thread(name, 0, is_private=True)


def read_stack_issue(item: Json, repository: str | None) -> Iterator[Record]:
    """the-stack-github-issues: a thread is a list of events, the first of which opens it."""
    events = objects(item["events"])
    opening = next((event for event in events if event.get("action") == "opened"), None)
    changes = [event for event in events if event.get("action") in ("closed", "reopened")]
    issue = {
        "repo": item.get("repo"),
        "number": item["issue_number"],
        "pull_request": item.get("pull_request"),
        "state": changes[-1]["action"] if changes else None,
        "comment_data": [_stack_post(e) for e in events if e.get("action") == "created"],
        "events": [
            {"event": e["action"], "actor": e.get("author"), "created_at": e.get("datetime")}
            for e in changes
        ],
    }
    if opening is None:
        yield from rest.read_fragment(issue, repository)
        return
    post = _stack_post(opening)
    title = opening.get("title")
    if joined := re.match(r"Title: (.*)\n?(?:username_\d+: )?", post["body"]):
        title, post["body"] = title or joined[1], post["body"][joined.end() :]
    yield from rest.read_issue({**issue, **post, "title": title}, repository)


def _stack_post(event: Json) -> Json:
    return {
        "id": event.get("comment_id"),
        "user": event.get("author") or event.get("masked_author"),
        "created_at": event.get("datetime"),
        "body": text(event.get("text") or event.get("description") or event.get("comment")),
    }

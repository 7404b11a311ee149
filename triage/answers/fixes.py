"""The merged change and the release that fix a thread."""

import re
from collections.abc import Iterator
from datetime import timedelta

from triage.answers.conversation import Turn
from triage.answers.prose import own_words
from triage.records import Thread

CHANGE = re.compile(
    r"(?P<repository>https://[\w.-]+/[\w.-]+/[\w.-]+)"
    r"/(?:pull/\d+|commit/[0-9a-f]{7,40}|releases/tag/[\w.+-]*\w)"
    r"|(?:\b(?:in|by|via|with|pr|pull request):? )#(?P<pull>\d{1,9})\b"
    r"|(?<= )(?P<commit>(?=[a-f]{0,9}\d)(?=\d{0,9}[a-f])[0-9a-f]{7,40})\b",
    re.IGNORECASE,
)
RELEASE = re.compile(
    r"(?:\b(?:(?:fix(?:ed)?|(?:re)?solved|addressed|included|available|released|landed|shipped)"
    r"(?: \w{1,12}){0,3}? (?:in|with|since|as of)|(?:upgrade|update) to|released)"
    r" (?P<name>(?:[a-z][\w-]{0,30}[ ,=]{1,2}){0,4}?)[(`*\[]{0,2}|/releases/tag/)"
    r"v?\.?(?P<version>\d{1,4}(?:\.\d{1,4}){1,3}(?:-?(?:a|b|rc|beta|alpha)\.?\d{1,3})?)\b",
    re.IGNORECASE,
)
NOT_A_NAME = re.compile(r"\b(?:the|version|release|latest|next|new|upcoming|our)\b|[\W_]")
MERGED_AT_CLOSING = timedelta(days=2)


def closing_change(thread: Thread) -> str:
    """The merged pull request or the commit that closed the thread, unless it was reopened."""
    change = ""
    for event in thread.events:
        if event.kind == "reopened":
            change = ""
        elif event.kind == "fixed" or (event.kind == "closed" and not change):
            change = event.url
    return change


def announced_change(thread: Thread, announcements: list[Turn]) -> str:
    """The first change that is named as the fix, leaving out pull requests that did not land."""
    mentions = {event.url: event.merged_at for event in thread.events if event.kind == "mentioned"}
    for turn in announcements:
        for url in _changes(thread, own_words(turn.comment.body)):
            presumed_merged = "/pull/" not in url or thread.state == "closed"
            if mentions.get(url, presumed_merged):
                return url
    if announcements and thread.closed_at:
        for url, merged_at in mentions.items():
            if merged_at and abs(merged_at - thread.closed_at) < MERGED_AT_CLOSING:
                return url
    return ""


def announced_version(thread: Thread, announcements: list[Turn]) -> str:
    """The release of this project with the fix; "upgrade to Python 3.12" names none."""
    project = NOT_A_NAME.sub("", thread.repository.partition("/")[2].lower())
    for turn in announcements:
        for release in RELEASE.finditer(own_words(turn.comment.body)):
            if NOT_A_NAME.sub("", (release["name"] or "").lower()) in ("", project):
                return release["version"]
    return ""


def _changes(thread: Thread, text: str) -> Iterator[str]:
    home = thread.url.rsplit("/", 2)[0]
    hosts = ("https://github.com/", home.removesuffix(thread.repository) or "https://github.com/")
    for change in CHANGE.finditer(text):
        if change["repository"]:
            if change[0].startswith(hosts):
                yield change[0]
        elif home and change["pull"]:
            yield f"{home}/pull/{change['pull']}"
        elif home:
            yield f"{home}/commit/{change['commit']}"

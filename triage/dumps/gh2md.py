"""The Markdown that gh2md writes: one issue a file, or all in one."""

import re
from collections.abc import Iterable, Iterator

from triage.dumps import rest
from triage.dumps.source import Source
from triage.dumps.values import BadRecord, Json
from triage.records import Record

_ISSUE = re.compile(r"# \[\\?#(\d+)(?: Issue| PR)?\]\((\S+)\) `(\w+)`: ?(.*)")
_POST = re.compile(
    r"#### (?:<img [^>]*>)?\[.{0,200}?\]\((\S*)\) "
    r"(opened issue|commented) at \[([^]]*)\]\((\S*)\):?"
)
_END = re.compile(r"-{79}")


def is_gh2md(head: str) -> bool:
    first = head.lstrip()[:2000]
    return bool(_ISSUE.match(first)) or first.startswith("Export of Github issues for [")


def read_gh2md(lines: Iterable[str], source: Source) -> Iterator[Record]:
    position = ""
    section: list[str] = []
    for number, row in enumerate(lines, 1):
        row = row.rstrip()
        if _ISSUE.match(row):
            yield from source.attempt(position, _read_section(section, source))
            position, section = f"line {number}", [row]
        elif section:
            section.append(row)
    yield from source.attempt(position, _read_section(section, source))


def _read_section(lines: list[str], source: Source) -> Iterator[Record]:
    if not lines or not (heading := _ISSUE.match(lines[0])):
        return
    # A post can hold the same rule, so only the last one ends the issue.
    end = max((index for index, row in enumerate(lines) if _END.fullmatch(row)), default=None)
    number, url, state, title = heading.groups()
    issue: Json = {"number": number, "html_url": url, "state": state, "title": title, "labels": []}
    posts: list[tuple[Json, list[str]]] = [(issue, [])]
    for index, row in enumerate(lines[1:end]):
        if index == 0 and row.startswith("**Labels**:"):
            issue["labels"] = re.findall(r"`([^`]+)`", row)
        elif not (post := _POST.fullmatch(row)):
            posts[-1][1].append(row)
        elif post[2] == "commented":
            posts.append(({"user": post[1], "created_at": post[3], "html_url": post[4]}, []))
        else:
            issue |= {"user": post[1], "created_at": post[3]}
    for item, body in posts:
        item["body"] = "\n".join(body).strip("\n")
    issue["comment_data"] = [item for item, _ in posts[1:]]
    yield from rest.read_issue(issue, source.repository)
    if end is None:
        raise BadRecord(f"issue {number} is cut off: the rule that ends it is missing")

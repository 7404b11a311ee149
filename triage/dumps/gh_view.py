"""What `gh issue view` prints into a file: the issue, its comments, or one after the other."""

import re
from collections.abc import Iterator

from triage.dumps import rest
from triage.dumps.source import Source
from triage.dumps.values import BadRecord, Json
from triage.records import Record

_HEADER = re.compile(
    r"^(?:title:\t.*\nstate:|author:\t.*\nassociation:)\t.*\n(?:[a-z -]{1,30}:.*\n){0,30}--$",
    re.MULTILINE,
)


def is_gh_view(head: str) -> bool:
    return bool(_HEADER.match(head.lstrip()))


def read_gh_view(content: str, source: Source) -> Iterator[Record]:
    issues: list[Json] = []
    for header, body in zip(_HEADER.findall(content), _HEADER.split(content)[1:], strict=True):
        fields = {k: v.strip() for k, _, v in (row.partition(":") for row in header.split("\n"))}
        post = {"user": fields.get("author"), "body": body.strip("\n")}
        if "title" in fields:
            issues.append({**fields, **post, "comment_data": []})
            continue
        if not issues:
            issues.append({"number": source.number, "comment_data": []})
        issues[-1]["comment_data"].append(
            {
                **post,
                "body": body.strip("\n").removesuffix("--").strip("\n"),
                "author_association": fields["association"],
                "minimized": fields.get("status", "none") != "none",
            }
        )
    for index, issue in enumerate(issues, 1):
        yield from source.attempt(f"record {index}", _read_issue(issue, source))


def _read_issue(issue: Json, source: Source) -> Iterator[Record]:
    if "title" in issue:
        yield from rest.read_issue(issue, source.repository)
    elif issue["number"]:
        yield from rest.read_fragment(issue, source.repository)
    else:
        raise BadRecord("these comments do not name their issue; save them as NUMBER-comments.txt")

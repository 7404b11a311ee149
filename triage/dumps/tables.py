"""CSV exports: one issue a row, or one comment a row beside its issue's columns."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, TextIO

from triage.dumps import rest
from triage.dumps.json_stream import MAX_RECORD_CHARACTERS
from triage.dumps.source import Source
from triage.dumps.values import BadRecord, Json, is_blank, literal, moment, shows_day_first
from triage.records import Record

if TYPE_CHECKING:
    from _csv import Reader

_ROWS_ABOVE_HEADER = 20
_SPELLINGS = {
    "number": "number issuenumber no nr",
    "title": "title summary",
    "body": "body description text",
    "html_url": "htmlurl link",
    "url": "url",
    "issue_url": "issueurl",
    "repository_url": "repositoryurl",
    "repository": "repository repo reponame repositoryname",
    "state": "state",
    "state_reason": "statereason",
    "labels": "labels label",
    "user": "user userlogin author authorlogin createdby reporter",
    "author_association": "authorassociation",
    "created_at": "createdat created creationdate createddate",
    "updated_at": "updatedat updated updateddate",
    "closed_at": "closedat closed closeddate",
    "closed_by": "closedby closedbylogin",
    "comments": "comments commentcount commentscount",
    "pull_request": "pullrequest ispullrequest pullrequesturl pullrequesthtmlurl",
    "merged_at": "mergedat pullrequestmergedat",
    "reactions": "reactions",
    "id": "id",
}
_FIELDS = {spelling: field for field, names in _SPELLINGS.items() for spelling in names.split()}
_STRUCTURED = ("labels", "user", "closed_by", "comments", "pull_request", "reactions", "repository")
_POST_OR_CODE = re.compile(r"\[[\w-]+\]|```.*")
_PLACES = {"number", "html_url", "url", "issue_url"}

csv.field_size_limit(MAX_RECORD_CHARACTERS)


@dataclass(frozen=True, slots=True)
class Layout:
    delimiter: str
    header_line: int
    columns: list[str]
    """REST names, with "comment." before a comment's; "" for a column that is not used."""
    day_first: bool | None


def find_layout(head: str) -> Layout | None:
    """None unless one of the first lines is the header of a table of issues or comments."""
    lines = io.StringIO(head)
    for index, row in enumerate(islice(lines, _ROWS_ABOVE_HEADER), 1):
        if _POST_OR_CODE.fullmatch(row.strip()) and index > 1:  # a thread that quotes a table
            break
        for delimiter in ",;\t|":
            if _is_header(row[:20_000], delimiter):
                columns = [_column(name) for name in next(_rows([row], delimiter, strict=False))]
                return Layout(delimiter, index, columns, _day_first(lines, delimiter, columns))
    return None


def read_table(stream: TextIO, source: Source, layout: Layout) -> Iterator[Record]:
    lines = iter(lambda: stream.readline(MAX_RECORD_CHARACTERS), "")
    rows = _rows(islice(lines, layout.header_line, None), layout.delimiter, strict=True)
    while True:
        position = f"line {layout.header_line + rows.line_num + 1}"
        try:
            row = next(rows)
        except StopIteration:
            break
        except csv.Error as error:
            yield source.skipped(position, f"the row is damaged or cut off: {error}")
            continue
        if "".join(row).strip():
            yield from source.attempt(position, _read_row(row, layout, source.repository))
    if not rows.line_num:
        yield source.skipped("", "the table has a header but no rows")


def _is_header(row: str, delimiter: str) -> bool:
    columns = {_column(name) for name in row.split(delimiter)}
    if row.startswith("|") or not columns & {"title", "body", "comment.body"}:
        return False
    return bool(columns & _PLACES) or ("title" in columns and len(columns) > 3)


def _rows(lines: Iterable[str], delimiter: str, strict: bool) -> "Reader":
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _column(name: str) -> str:
    name = re.sub(r"[^a-z0-9]", "", name.lower().replace("#", "number"))
    if name in _FIELDS:
        return _FIELDS[name]
    if name.startswith("comment") and (field := _FIELDS.get(name[7:] or "body")):
        return f"comment.{field}"
    return _FIELDS.get(name.removeprefix("issue"), "")


def _day_first(lines: Iterable[str], delimiter: str, columns: list[str]) -> bool | None:
    """A single 25/03/2024 settles how the table's other dates are meant."""
    proofs = {
        shows_day_first(cell)
        for row in _rows(lines, delimiter, strict=False)
        for column, cell in zip(columns, row, strict=False)
        if column.endswith("_at")
    } - {None}
    return proofs.pop() if len(proofs) == 1 else None


def _read_row(row: list[str], layout: Layout, repository: str | None) -> Iterator[Record]:
    width = len(layout.columns)
    if any(layout.columns[len(row) :]) or "".join(row[width:]).strip():
        raise BadRecord(f"the row has {len(row)} cells, and the header has {width}")
    issue: Json = {}
    comment: Json = {}
    for column, cell in zip(layout.columns, row, strict=False):
        part = comment if column.startswith("comment.") else issue
        field = column.removeprefix("comment.")
        if field and not part.get(field):
            part[field] = _value(field, cell, layout.day_first)
    comments = [comment] if comment.get("body") else []
    if "title" in issue:
        issue.setdefault("html_url", issue.get("issue_url"))
        yield from rest.read_issue({**issue, "comments_list": comments}, repository)
    elif comment:
        yield from rest.read_fragment({**issue, "comment_data": comments}, repository)
    elif "issue_url" in issue or "comment-" in f"{issue.get('html_url')}{issue.get('url')}":
        yield from rest.read_comment({**issue, "issue_number": issue.get("number")}, repository)
    else:
        raise BadRecord("the table has no title column")


def _value(field: str, cell: str, day_first: bool | None) -> object:
    if field.endswith("_at"):
        found = moment(cell, field, day_first)
        return found and found.isoformat()
    if field in _STRUCTURED:
        return None if is_blank(cell) and field != "labels" else literal(cell.strip())
    return None if field == "title" and not cell.strip() else cell

"""The SQLite database that github-to-sqlite fills."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from triage.dumps import rest
from triage.dumps.formats import UNKNOWN_FORMAT
from triage.dumps.source import Source
from triage.dumps.values import Json, literal
from triage.records import Record


def read_database(path: Path, source: Source) -> Iterator[Record]:
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as connection:
            yield from _Database(connection).read(source)
    except (sqlite3.Error, UnicodeDecodeError) as error:
        yield source.skipped("", f"the database is damaged or cut off: {error}")


class _Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        connection.row_factory = sqlite3.Row
        connection.text_factory = lambda data: data.decode(errors="replace")
        self._connection = connection
        # Only tables: a view could run for ever.
        rows = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        self._tables = {row["name"] for row in rows}

    def read(self, source: Source) -> Iterator[Record]:
        if not self._tables & {"issues", "issue_comments", "pull_requests"}:
            yield source.skipped("", UNKNOWN_FORMAT)
        for table, reader, translate in (
            ("issues", rest.read_issue, self._issue),
            ("pull_requests", rest.read_issue, self._pull),
            ("issue_comments", rest.read_comment, self._comment),
        ):
            for index, row in enumerate(self._select(table), 1):
                records = reader(translate(row), source.repository)
                yield from source.attempt(f"{table}, row {index}", records)

    def _issue(self, row: Json) -> Json:
        home = self._find("repos", row.get("repo"))
        is_pull = row.get("type") == "pull"
        issue = {
            **row,
            "repo": None,
            "repository": home,
            "user": self._find("users", row.get("user")),
            "closed_by": self._find("users", row.get("closed_by")),
            "pull_request": is_pull or row.get("pull_request"),
        }
        if home.get("html_url") and not row.get("html_url"):
            kind = "pull" if is_pull else "issues"
            issue["html_url"] = f"{home['html_url']}/{kind}/{row.get('number')}"
        if "issues_labels" in self._tables:
            links = self._select("issues_labels", "WHERE issues_id = ?", row.get("id"))
            issue["labels"] = [self._find("labels", link.get("labels_id")) for link in links]
        return issue

    def _pull(self, row: Json) -> Json:
        return self._issue({**row, "type": "pull"})

    def _comment(self, row: Json) -> Json:
        issue = self._find("issues", row.get("issue"))
        return {
            **row,
            "user": self._find("users", row.get("user")),
            "reactions": literal(row.get("reactions")),
            "issue_number": issue.get("number"),
            "repository": self._find("repos", issue.get("repo")),
            "pull_request": issue.get("type") == "pull",
        }

    def _find(self, table: str, key: object) -> Json:
        return next(self._select(table, "WHERE id = ?", key), {})

    def _select(self, table: str, condition: str = "", *values: object) -> Iterator[Json]:
        if table in self._tables:
            yield from map(
                dict, self._connection.execute(f"SELECT * FROM {table} {condition}", values)
            )

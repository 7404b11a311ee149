"""The REST API: all that works without a token, and edited comments."""

from collections.abc import Iterator
from urllib.parse import urlencode

from triage.dumps.rest import read_comment, read_issue
from triage.dumps.source import Source, is_pull_request
from triage.dumps.values import Json, moment, objects
from triage.github.client import Client, body
from triage.github.cursor import Census, Position
from triage.records import Record


class RestReader:
    """Each method moves the position past a batch before it yields that batch."""

    def __init__(self, client: Client, repository: str) -> None:
        self._client = client
        self._repository = repository
        self._issues = f"repos/{repository}/issues"
        self._source = Source(repository, repository)

    def issues(self, position: Position, with_comments: bool) -> Iterator[list[Record]]:
        for items in self._changes(f"{self._issues}?state=all&", position):
            records: list[Record] = []
            for item in items:
                needs_request = with_comments and item.get("comments") and not is_pull_request(item)
                if with_comments:
                    item["comment_data"] = self._comments_of(item) if needs_request else []
                where = f"issue {item.get('number')}"
                records += self._source.attempt(where, read_issue(item, self._repository))
                _mark(position, item)
                if needs_request:  # the next request may be the one that meets the rate limit
                    yield records
                    records = []
            yield records

    def comments(self, position: Position) -> Iterator[list[Record]]:
        for items in self._changes(f"{self._issues}/comments?", position):
            records: list[Record] = []
            for item in items:
                where = f"comment {item.get('id')}"
                records += self._source.attempt(where, read_comment(item, self._repository))
                _mark(position, item)
            yield records

    def skip_comments(self, position: Position) -> None:
        """Moves past every comment that exists now."""
        items, _ = self._page(f"{self._issues}/comments?sort=updated&direction=desc&per_page=1")
        for item in items:
            _mark(position, item)
        position.finish()

    def count_issues(self, census: Census) -> Iterator[list[Record]]:
        first = f"{self._issues}?state=all&sort=created&direction=asc&per_page=100"
        while not census.is_listed:
            items, census.page = self._page(census.page or first)
            census.add([item["number"] for item in items])
            census.is_listed = census.page is None
            yield []

    def seems_gone(self, number: int) -> bool:
        """301 is a transfer and 410 a deletion. 404 can be lost access, so it proves nothing."""
        response = self._client.get(f"{self._issues}/{number}", accept=(301, 404, 410))
        return response.status_code in (301, 410)

    def _changes(self, path: str, position: Position) -> Iterator[list[Json]]:
        """Asks anew from the latest update after each page.

        That never reaches a paging ceiling, and an item that is updated meanwhile cannot push
        another off its page. Links are followed only through items of the same second.
        """
        while True:
            query = {"sort": "updated", "direction": "asc", "per_page": 100}
            query |= {"since": position.since} if position.since else {}
            items, next_page = self._page(position.page or path + urlencode(query))
            yield [item for item in items if _key(item) not in position.handled]
            if next_page is None:
                position.finish()
                return
            if not position.restart():
                position.page = next_page
                yield []

    def _comments_of(self, issue: Json) -> list[Json]:
        comments: list[Json] = []
        link: str | None = f"{self._issues}/{issue['number']}/comments?per_page=100"
        while link:
            items, link = self._page(link, accept=(301, 404, 410))
            comments += items
        return comments

    def _page(self, link: str, accept: tuple[int, ...] = ()) -> tuple[list[Json], str | None]:
        response = self._client.get(link, accept)
        if response.status_code in accept:
            return [], None
        return objects(body(response)), response.links.get("next", {}).get("url")


def _key(item: Json) -> str:
    return f"{item.get('id')} {item.get('updated_at')}"


def _mark(position: Position, item: Json) -> None:
    if updated_at := moment(item.get("updated_at"), "updated_at"):
        position.advance(updated_at)
        position.handled[_key(item)] = updated_at

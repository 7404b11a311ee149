"""One run of a sync: changed issues, then changed comments, then issues that are gone."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec

from triage.dumps.source import checked_repository
from triage.dumps.values import BadRecord, mapping, word
from triage.github.client import Client, RateLimited, SyncError, back_off, body
from triage.github.cursor import Census, Cursor
from triage.github.graphql import GraphqlReader
from triage.github.rest import RestReader
from triage.records import Record, Removal, Thread

KnownNumbers = Callable[[], Iterable[int]]

_HIGHEST_NUMBER = 2**31 - 1  # text threads that were filed under a repository have higher ones
_SMALL_REPOSITORY = 300
_CENSUS_INTERVAL = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Page:
    repository: str
    """Its current name, which differs from the one asked for after a rename."""
    is_private: bool
    records: list[Record]
    cursor: dict[str, Any]
    """Store it after the records. It resumes this run, or starts the next one."""
    total: int | None
    """The issues expected in this run, if known."""


class GitHub:
    def __init__(
        self, api_url: str, token: str = "", *, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._connect: Callable[[], Client] = lambda: Client(api_url, token, sleep)

    def pages(
        self, repository: str, cursor: dict[str, Any], known_numbers: KnownNumbers
    ) -> Iterator[Page]:
        """Save each page before taking the next: `known_numbers` must include it by then."""
        with closing(self._connect()) as client:
            state = _restore(cursor, client.has_token)
            try:
                _look_up(client, repository, state)
                for records in _Run(client, state, known_numbers).batches():
                    state.back_offs = 0
                    yield _page(state, records)
            except RateLimited as limit:
                if not (limit.is_guess and state.name):
                    raise
                state.back_offs += 1
                yield _page(state, [])
                raise RateLimited(back_off(state.back_offs - 1)) from None
            except BadRecord as error:
                raise SyncError(f"Cannot sync: {client.quote(str(error))}.") from None


def _restore(cursor: dict[str, Any], has_token: bool) -> Cursor:
    """A token shows more than was read without one, so its arrival starts the sync afresh."""
    try:
        state = msgspec.convert(cursor, Cursor)
    except msgspec.ValidationError:
        state = Cursor()
    if state.has_token == has_token:
        return state
    return Cursor(has_token, state.repository_id)


def _look_up(client: Client, repository: str, state: Cursor) -> None:
    about = mapping(body(client.get(f"repos/{checked_repository(repository)}")))
    if state.repository_id not in (None, about.get("id")):
        raise SyncError(
            f"{repository} is now the name of another repository than the one synced before. "
            "Delete it from the base to sync the new one."
        )
    if about.get("has_issues") is False:
        raise SyncError(f"{repository} has its issues turned off.")
    state.name = checked_repository(word(about.get("full_name")))
    state.repository_id = about.get("id")
    # "internal" is an enterprise's own; its repositories are not for everyone either.
    state.is_private = about.get("private") is not False or about.get("visibility") == "internal"


def _page(state: Cursor, records: list[Record]) -> Page:
    for record in records:
        if isinstance(record, Thread) and record.repository == state.name:
            record.is_private = state.is_private
    cursor = msgspec.json.decode(msgspec.json.encode(state))
    return Page(state.name, state.is_private, records, cursor, state.total)


class _Run:
    def __init__(self, client: Client, state: Cursor, known_numbers: KnownNumbers) -> None:
        self._client = client
        self._state = state
        self._known_numbers = known_numbers
        self._rest = RestReader(client, state.name)
        self._graphql = GraphqlReader(client, state.name) if client.has_token else None

    def batches(self) -> Iterator[list[Record]]:
        state = self._state
        if state.stage == "start":
            self._start()
        if state.stage == "issues":
            yield from self._issues()
            state.stage = "comments"
            yield []
        if state.stage == "comments":
            yield from self._rest.comments(state.comments)
            state.stage = "removals"
        yield []
        yield from self._removals()
        state.stage, state.is_first_run = "start", False
        yield []

    def _start(self) -> None:
        state = self._state
        if state.is_first_run:
            if self._graphql:  # its issues come with their comments
                self._rest.skip_comments(state.comments)
            state.census = Census(is_listed=True)  # this run sees every issue anyway
        state.stage, state.total = "issues", None

    def _issues(self) -> Iterator[list[Record]]:
        state = self._state
        if self._graphql:
            batches = self._graphql.issues(state.issues)
        else:
            # A first run takes comments 100 a request. Only a thread's own list shows deletions.
            batches = self._rest.issues(state.issues, with_comments=not state.is_first_run)
        for records in batches:
            state.total = self._graphql.total if self._graphql else None
            if state.census:
                titled = [r for r in records if isinstance(r, Thread) and r.title is not None]
                state.census.add([thread.number for thread in titled])
            yield records

    def _removals(self) -> Iterator[list[Record]]:
        state = self._state
        if state.census is None:
            if not self._is_census_due():
                return
            state.census = Census()
        yield from (self._graphql or self._rest).count_issues(state.census)
        for number in state.census.missing(self._known()):
            is_gone = self._rest.seems_gone(number)
            if is_gone:
                self._check_repository()
            state.census.checked_up_to = number
            yield [Removal(state.name, number)] if is_gone else []
        state.surplus = self._surplus()
        state.census, state.last_census = None, datetime.now(UTC)

    def _is_census_due(self) -> bool:
        """No list of removed issues exists, and listing all the others is dear."""
        state = self._state
        if not state.last_census or datetime.now(UTC) - state.last_census > _CENSUS_INTERVAL:
            return True
        if self._graphql:
            return self._surplus() != state.surplus
        return max(self._known(), default=0) <= _SMALL_REPOSITORY

    def _surplus(self) -> int | None:
        return self._graphql.issue_count() - len(self._known()) if self._graphql else None

    def _known(self) -> set[int]:
        return {number for number in self._known_numbers() if number <= _HIGHEST_NUMBER}

    def _check_repository(self) -> None:
        """A retired API version and turned-off issues give 410 too, and a rename gives 301."""
        now = Cursor(repository_id=self._state.repository_id)
        _look_up(self._client, self._state.name, now)
        if now.name != self._state.name:
            raise SyncError(f"{self._state.name} was renamed just now. The next sync follows it.")

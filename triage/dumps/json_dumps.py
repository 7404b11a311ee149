"""Tells the JSON formats apart, object by object."""

from collections.abc import Callable, Iterator
from typing import TextIO

from triage.dumps import export, graphql, rest, wrappers
from triage.dumps.events import read_event
from triage.dumps.formats import UNKNOWN_FORMAT
from triage.dumps.json_stream import json_objects
from triage.dumps.source import Source, linked, named_repository, sparing_the_rest
from triage.dumps.values import BadRecord, Json, mapping, objects, word
from triage.records import Record, Skipped

Reader = Callable[[Json, str | None], Iterator[Record]]

MAX_LOOSE_EVENTS = 10_000

_LISTS = ("items", "issues", "nodes", "edges", "rows", "data")


def read_json(stream: TextIO, source: Source) -> Iterator[Record]:
    timeline = _Timeline(source)
    known = unknown = 0
    first_unknown = ""
    items = json_objects(stream, source)
    for found in items:
        if isinstance(found, Skipped):
            yield found
            continue
        position, item = found
        if export.MARKER in item:
            yield from export.read_export(item, items, source)
            return
        if reader := _reader(item):
            yield from source.attempt(position, reader(item, source.repository))
        if "event" in item and reader in (None, rest.read_comment):
            yield from source.attempt(position, timeline.add(item))
        elif not reader:
            unknown += 1
            first_unknown = first_unknown or position
            continue
        known += 1
    yield from source.attempt("", timeline.read())
    if unknown and known:
        cause = f"{unknown} of the records, from this one on, are not issues, comments or events"
        yield source.skipped(first_unknown, cause)
    elif unknown:
        yield source.skipped("", UNKNOWN_FORMAT)


def _reader(item: Json) -> Reader | None:
    return _wrapper_reader(item) or _object_reader(item)


def _wrapper_reader(item: Json) -> Reader | None:
    if "payload" in item and "type" in item:
        return wrappers.read_archive_event
    if wrappers.is_migration(item):
        return wrappers.read_migration
    if "issue_number" in item and "events" in item:
        return wrappers.read_stack_issue
    if "title" in item or "body" in item:
        return None
    if isinstance(item.get("data"), dict) or "errors" in item:
        return graphql.read_reply
    if isinstance(item.get("issue") or item.get("pull"), dict):
        return wrappers.read_bundle
    if any(isinstance(item.get(field), list) for field in _LISTS):
        return _read_list
    if "private" in item and "full_name" in item:
        return wrappers.read_repository
    return _read_api_error if "message" in item and "documentation_url" in item else None


def _object_reader(item: Json) -> Reader | None:
    if "open_issues" in item or "tag_name" in item:  # milestones and releases
        return None
    is_placed = "number" in item or linked(item)[1]
    if graphql.is_node(item):
        return graphql.read_node if is_placed or "comments" in item or "title" in item else None
    if "title" in item or "number" in item:
        return rest.read_issue if is_placed or "body" in item else None
    return rest.read_comment if "body" in item and (is_placed or "issue_number" in item) else None


def _read_list(item: Json, repository: str | None) -> Iterator[Record]:
    """Search results and other objects that only hold a list."""
    field = next(field for field in _LISTS if isinstance(item.get(field), list))
    entries = (mapping(e.get("node") or e.get("row")) or e for e in objects(item[field]))
    home = named_repository(item) or repository
    yield from sparing_the_rest((_reader(e) or rest.read_issue)(e, home) for e in entries)


def _read_api_error(item: Json, repository: str | None) -> Iterator[Record]:
    yield from ()
    raise BadRecord(f"GitHub answered with an error: {word(item['message'])}")


class _Timeline:
    """Events that do not name their issue. Their neighbours in the file, or its name, do."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._repository: str | None = None
        self._numbers: set[str] = set()
        self._events: list[Json] = []

    def add(self, event: Json) -> Iterator[Record]:
        repository, number = linked(event)
        if event["event"] != "committed":  # a commit can lie in a fork
            self._repository = self._repository or repository
        if number and len(self._numbers) < 2:
            self._numbers.add(number)
        if not read_event(event):
            return
        if number or "issue_number" in event:
            issue = {**event, "number": event.get("issue_number"), "events": [event]}
            yield from rest.read_fragment(issue, self._source.repository)
        elif len(self._events) < MAX_LOOSE_EVENTS:
            self._events.append(event)

    def read(self) -> Iterator[Record]:
        if not self._events:
            return
        number = next(iter(self._numbers), self._source.number)
        if not number or len(self._numbers) > 1 or len(self._events) == MAX_LOOSE_EVENTS:
            raise BadRecord("events do not name their issue; save each timeline as NUMBER.json")
        issue = {"number": number, "events": self._events}
        yield from rest.read_fragment(issue, self._repository or self._source.repository)

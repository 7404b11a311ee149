"""tracekb's own format: JSON Lines between a line with the version and a line that ends it."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from datetime import datetime
from itertools import chain
from typing import Any, BinaryIO

import msgspec

from triage.dumps.source import Source, locate
from triage.dumps.values import BadRecord, Json, integer, storable, web_url
from triage.records import Comment, Entry, Event, Record, Skipped, Thread

MARKER = "tracekb_export"
VERSION = 1


def write_export(records: Iterable[Thread | Entry], stream: BinaryIO) -> None:
    stream.write(msgspec.json.encode({MARKER: VERSION}) + b"\n")
    count = 0
    for record in records:
        kind = "thread" if isinstance(record, Thread) else "entry"
        stream.write(msgspec.json.encode({kind: record}) + b"\n")
        count += 1
    stream.write(msgspec.json.encode({"end": count}) + b"\n")


def read_export(
    header: Json, items: Iterable[tuple[str, Json] | Skipped], source: Source
) -> Iterator[Record]:
    has_ended = False
    for found in chain([("", header)], items):
        if isinstance(found, Skipped):
            yield found
            continue
        position, item = found
        has_ended = "end" in item
        if item.get(MARKER, VERSION) != VERSION:
            cause = (
                f"this export has version {item[MARKER]!r:.20}, and this tracekb reads {VERSION}"
            )
            yield source.skipped(position, f"{cause}; upgrade tracekb")
            return
        if not has_ended and MARKER not in item:
            yield from source.attempt(position, _read_line(item))
    if not has_ended:
        yield source.skipped("", "the export is cut off: its last line is missing")


def _read_line(item: Json) -> Iterator[Record]:
    try:
        if "entry" in item:
            yield msgspec.convert(_storable(item["entry"]), Entry)
        else:
            yield _checked(msgspec.convert(_storable(item.get("thread")), Thread))
    except msgspec.ValidationError as error:
        raise BadRecord(f"not a line of an export: {error}") from None


def _storable(value: Any) -> Any:
    if isinstance(value, dict):
        return {storable(key): _storable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_storable(item) for item in value]
    return storable(value) if isinstance(value, str) else value


def _checked(thread: Thread) -> Thread:
    """An export can be edited, so it gets the checks that every dump gets."""
    locate({"number": thread.number}, thread.repository)
    parts: list[Thread | Comment | Event] = [thread, *thread.comments, *thread.events]
    for part in parts:
        for field in fields(part):
            value = getattr(part, field.name)
            if type(value) is int:
                integer(value, field.name)
            elif isinstance(value, datetime) and not value.tzinfo:
                raise BadRecord(f"{field.name} has no time zone")
            elif field.name == "url" and value != web_url(value):
                raise BadRecord(f"{value!r:.60} is not an http(s) URL")
    return thread

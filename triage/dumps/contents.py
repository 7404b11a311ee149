"""Decodes a file and hands it to the reader that its content calls for."""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO, TextIO

from triage.decoding import encoding_of
from triage.dumps.formats import UNKNOWN_FORMAT
from triage.dumps.gh2md import is_gh2md, read_gh2md
from triage.dumps.gh_view import is_gh_view, read_gh_view
from triage.dumps.json_dumps import read_json
from triage.dumps.source import Source
from triage.dumps.tables import find_layout, read_table
from triage.dumps.text_threads import read_text_thread
from triage.dumps.values import BadRecord, text
from triage.records import Record

HEAD_BYTES = 2**20
MAX_TEXT_CHARACTERS = 10 * 2**20

_JSON = re.compile(r'(?:\s*+(?://|```)[^\n]*+\n){0,20}[\s\[\],]*+(?:\{\s*+["}]|(?<=[\[\]\n])\Z)')
_MARKUP = re.compile(r"\s*<(?:\?xml|!doctype|html)", re.IGNORECASE)
_JSON_NAME = re.compile(r"\.(?:jsonl?|ndjson)(?:\.\w{2,3})?$", re.IGNORECASE)


def read_contents(head: bytes, stream: BinaryIO, source: Source) -> Iterator[Record]:
    """`head` is a copy of how `stream` begins."""
    encoding = encoding_of(head)
    start = text(head[:HEAD_BYTES].decode(encoding, "replace"))
    decoded = io.TextIOWrapper(stream, encoding, "replace")
    if not start.strip():
        yield source.skipped("", "the file is empty")
    elif _JSON.match(start):
        yield from read_json(decoded, source)
    elif is_gh2md(start):
        yield from read_gh2md(iter(lambda: decoded.readline(MAX_TEXT_CHARACTERS), ""), source)
    elif layout := find_layout(start):
        yield from read_table(decoded, source, layout)
    elif _JSON_NAME.search(source.name) and '\n{"' in start:  # the first line is damaged
        yield from read_json(decoded, source)
    else:
        yield from source.attempt("", _read_text(decoded, source))


def _read_text(stream: TextIO, source: Source) -> Iterator[Record]:
    content = stream.read(MAX_TEXT_CHARACTERS + 1)
    if content.count("\ufffd") > len(content) // 20 + 1 or _MARKUP.match(content):
        raise BadRecord(UNKNOWN_FORMAT)
    if len(content) > MAX_TEXT_CHARACTERS:
        limit = MAX_TEXT_CHARACTERS >> 20
        raise BadRecord(f"over the {limit} MB of a text thread, or an {UNKNOWN_FORMAT}")
    if is_gh_view(content):
        yield from read_gh_view(content, source)
    else:
        yield from read_text_thread(content, source.repository)

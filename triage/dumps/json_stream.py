"""The objects of a JSON file, one at a time.

Arrays, JSON Lines, and concatenated or slurped pages differ only in what stands between their
objects, so one reader serves them all. Unlike a strict parser, it goes on after damage.
"""

import json
import re
from collections.abc import Iterator
from typing import TextIO

from triage.dumps.source import Source
from triage.dumps.values import Json, mapping
from triage.records import Skipped

MAX_RECORD_CHARACTERS = 64 * 2**20
MAX_FAULTS_IN_A_ROW = 100

_CHUNK = 2**18
_BETWEEN = re.compile(r"(?:[\s\[\],\ufeff\0]+|null\b|(?://|```)[^\n]*)*+")
_FIRST_KEY = re.compile(r'\{\s*"[^"\n]{1,50}"')
_DECODER = json.JSONDecoder(strict=False)


def json_objects(stream: TextIO, source: Source) -> Iterator[tuple[str, Json] | Skipped]:
    """Each object with its position, and a report for each damaged stretch."""
    window = _Window(stream)
    count = faults = previous_line = 0
    while window.find_value():
        count += 1
        line = window.line
        position = f"line {line}" if line != previous_line else f"line {line}, record {count}"
        previous_line = line
        try:
            item = window.take_object()
        except ValueError as error:
            faults += 1
            if faults == MAX_FAULTS_IN_A_ROW:
                yield source.skipped(position, f"gave up after {faults} damaged records in a row")
                return
            yield source.skipped(position, str(error))
            window.skip_record()
        else:
            faults = 0
            yield position, item
    if window.open_arrays > 0 and not faults:
        yield source.skipped(f"line {window.line}", "the file is cut off: its array never ends")


class _Window:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._text = ""
        self._at = 0
        self._indent = 0
        self.line = 1
        self.open_arrays = 0

    def find_value(self) -> bool:
        while True:
            found = _BETWEEN.match(self._text, self._at)
            gap = found[0] if found else ""
            is_near_end = self._at + len(gap) + 4 > len(self._text)
            if is_near_end and len(gap) < _CHUNK and self._grow():
                continue
            if "\n" in gap:
                self._indent = len(gap) - gap.rindex("\n") - 1
            self.open_arrays += gap.count("[") - gap.count("]")
            self._move_to(self._at + len(gap))
            if not (is_near_end and self._grow()):
                return self._at < len(self._text)

    def take_object(self) -> Json:
        if self._text[self._at] != "{":
            raise ValueError(f"expected a JSON object, found {self._text[self._at :][:30]!r}")
        while True:
            try:
                item, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                self._read_on_or_raise(error)
            except RecursionError:
                raise ValueError("the record is nested too deeply") from None
            else:
                self._move_to(end)
                return mapping(item)

    def skip_record(self) -> None:
        """Moves to the next object that starts as the damaged one did."""
        patterns = [rf"\n[ \t\[,]{{0,{self._indent}}}(?=\{{)"]
        if (key := _FIRST_KEY.match(self._text, self._at)) and self.open_arrays > 0:
            patterns.append(rf"\}}(?:, ?|\]\[)(?={re.escape(key[0])})")
        start = re.compile("|".join(patterns))
        while not (found := start.search(self._text, self._at)):
            self._move_to(max(self._at, len(self._text) - 200))
            if not self._grow():
                break
        self._move_to(found.end() if found else len(self._text))

    def _read_on_or_raise(self, error: json.JSONDecodeError) -> None:
        if not (error.msg.startswith("Unterminated") or error.pos > len(self._text) - 10):
            line = self.line + self._text.count("\n", self._at, error.pos)
            raise ValueError(f"not valid JSON: {error.msg.removesuffix(' at')} in line {line}")
        if len(self._text) - self._at > MAX_RECORD_CHARACTERS:
            raise ValueError(f"the record is larger than {MAX_RECORD_CHARACTERS >> 20} MB")
        if not self._grow():
            raise ValueError("not valid JSON, or the file is cut off inside this record")

    def _grow(self) -> bool:
        held = len(self._text) - self._at
        more = self._stream.read(max(_CHUNK, min(held, MAX_RECORD_CHARACTERS + 1 - held)))
        if more:
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _move_to(self, index: int) -> None:
        self.line += self._text.count("\n", self._at, index)
        self._at = index

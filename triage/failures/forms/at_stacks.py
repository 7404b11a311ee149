"""Stacks of `at ...` lines below an exception, innermost first: Java, .NET and JavaScript."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from triage.failures.log import Log, Sighting
from triage.failures.messages import without_prose
from triage.failures.model import Frame

_MAX_MESSAGE_LINES = 20
_ELISION = re.compile(r"\.\.\. ?\d+ |--- End of stack trace|at \S")


@dataclass(frozen=True, slots=True)
class Dialect:
    language: str
    header: re.Pattern[str]
    """Finds the groups `type` and `message`."""
    frame: Callable[[str], Frame | None]
    frame_cues: tuple[str, ...] = ("at ",)


def read_stacks(log: Log, dialect: Dialect) -> Iterator[Sighting]:
    done = -1
    for start in log.holding(*dialect.frame_cues):
        if start > done and dialect.frame(log.line(start)):
            frames, last = read_frames(log, start, dialect)
            if sighting := _header_above(log, start, done, dialect):
                sighting.frames, sighting.last = frames, last
                yield sighting
            done = last


def read_frames(log: Log, start: int, dialect: Dialect) -> tuple[list[Frame], int]:
    """The run of frames from `start`, outermost first, and the index of its last line."""
    frames, last = [], start
    for index in range(start, len(log.lines)):
        line = log.line(index)
        if frame := dialect.frame(line):
            frames.append(frame)
        elif not _ELISION.match(line) and (line or index > last + 1):
            break
        last = index if line else last
    return frames[::-1], last


def _header_above(log: Log, start: int, done: int, dialect: Dialect) -> Sighting | None:
    for index in range(start - 1, max(start - _MAX_MESSAGE_LINES, done), -1):
        if log.line(index).startswith('File "'):
            break
        if header := dialect.header.search(log.line(index)):
            if log.line(index - 2).startswith('File "'):  # the end of a Python traceback
                break
            lines = [without_prose(header["message"] or ""), *log.lines[index + 1 : start]]
            message = "\n".join(lines).strip()
            return Sighting(dialect.language, header["type"], message, index, index, index)
    return None


def frame_of(match: re.Match[str] | None) -> Frame | None:
    """A frame from the groups `file`, `function` and `line`."""
    if not match:
        return None
    line = int(match["line"]) if match["line"] else None
    return Frame(match["file"] or "", match["function"] or "<anonymous>", line)

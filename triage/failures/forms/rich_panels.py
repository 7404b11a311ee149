"""Frames inside the box that rich draws around a traceback."""

import re

from triage.failures.forms.python_frames import python_frame
from triage.failures.log import Log
from triage.failures.model import Frame

BORDERS = ("│", "|", "┃")
_LOCATION = re.compile(r"(?P<file>.{1,500}?):(?P<line>\d{1,9}) ?in ?(?P<function>[\w.<>]+)$")
_CELL = re.compile(r"in (?P<function>[\w.<>: ]{1,100}?):(?P<line>\d{1,9})$")
_MARKED_CODE = re.compile(r"[❱>] *+\d{1,9}[ │|]*+(.*)")
_NOT_A_LOCATION = re.compile(r"\d+(?: |$)|[╭╰│|+❱>]|$")
_MAX_PIECES = 5


def read_panel(log: Log, index: int) -> tuple[list[Frame], int]:
    """The frames of the panel whose rows start at `index`, and the index of its last row."""
    frames: list[Frame] = []
    pieces: list[str] = []
    location: re.Match[str] | None = None
    while (row := log.line(index)).startswith(BORDERS):
        row = row[1:].removesuffix(row[0]).strip()
        if _NOT_A_LOCATION.match(row) and not (pieces and row[:1].isdigit()):
            pieces = []
            if location and (marked := _MARKED_CODE.match(row)):
                frames[-1] = _frame(location, marked[1])
        else:
            # A long location wraps over several rows, in the path or in the function's name.
            is_next = bool(pieces and location and (_LOCATION.match(row) or "/" in row))
            was_whole = bool(pieces and location) and not is_next
            pieces = [row] if is_next else [*pieces, row][-_MAX_PIECES:]
            if location := _LOCATION.match("".join(pieces)) or _CELL.match(row):
                frames[len(frames) - was_whole :] = [_frame(location)]
        index += 1
    return frames, index - 1


def _frame(location: re.Match[str], code: str = "") -> Frame:
    file = location.groupdict().get("file", "<cell>")
    return python_frame(file, location["function"], location["line"], code)

"""One Python frame, as CPython, IPython, rich, Keras or an old Django prints it."""

import re

from triage.failures.log import Log
from triage.failures.model import Frame
from triage.failures.syntax import ERROR_LINE, PYTHON_FRAME

_FUNCTION = r"(?P<function><[\w :]{1,40}>|[\w.<>]++)"
_NOTEBOOK_FRAMES = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<file>Cell In ?\[[\d ]*\]),? line (?P<line>\d{{1,9}})(?:, in {_FUNCTION})?",
        rf"(?P<file>Input In \[\d+\]),(?P<line>) in ?{_FUNCTION}?",
        rf"File (?P<file>[^\"].{{0,300}}?):(?P<line>\d{{1,9}})(?:, in {_FUNCTION}|$)",
        r"(?P<file>(?:[~/.<\\]|[A-Za-z]:|\w+[/\\.]).{0,300}?"
        r"(?:\.(?:py[cx]?|px[id])|>|\.ipynb Cell \S+))"
        rf"(?P<line>) in ?(?:{_FUNCTION}(?:\(|$)|\(\)$|$)",
        r"(?P<file>\S.{0,300}?\.ipynb Cell \d+)'? (?:line )?(?P<line>\d{1,9})(?P<function>)$",
    )
]
_LOCATED_FRAME = re.compile(
    rf"(?P<file>\S.{{0,300}}?(?:\.pyx?|>)):(?P<line>\d{{1,9}}):? (?:in )?{_FUNCTION}(?: +\*+)?$"
)
_DJANGO_FRAME = re.compile(rf'File "(?P<file>[^"]++)"(?P<line>) in {_FUNCTION}')
_CUT_HEAD = re.compile(rf'(?P<file>[^"]*+)", line (?P<line>\d{{1,9}}), in {_FUNCTION}$')
_MARKED_CODE = re.compile(r"(?:-{0,6}>|❱) ?\s*+(\d{1,9})[\s│]*+(.*)")
_NUMBERED_CODE = re.compile(r"\d{1,9}(?:\s|$)|\(\.\.\.|\.\.\.$")
_DJANGO_CODE = re.compile(r"(\d{1,9})\.\s+(.*)")
_MAX_CONTEXT = 25
_MAX_CODE_LENGTH = 300


def read_frame(log: Log, index: int) -> tuple[Frame, int] | None:
    """The frame that starts on this line, and the index of its last line."""
    line = log.line(index).lstrip("`*>| ")
    if at := PYTHON_FRAME.match(line) or _DJANGO_FRAME.match(line) or _CUT_HEAD.match(line):
        return _with_code(log, index, at)
    if " in" in line or line.startswith(("File ", "Cell ")) or ".ipynb" in line:
        for pattern in _NOTEBOOK_FRAMES:
            if at := pattern.match(line):
                return _with_context(log, index, at)
    if (".py:" in line or ">:" in line) and (at := _LOCATED_FRAME.match(line)):
        is_listing = _NUMBERED_CODE.match(log.line(index + 2))
        return (_with_context if is_listing else _with_code)(log, index, at)
    return None


def _with_code(log: Log, index: int, at: re.Match[str]) -> tuple[Frame, int]:
    below = index + 1 if log.line(index + 1) else index + 2
    code = log.line(below)
    if not code or not _is_code(log, index, below):
        return python_frame(at["file"], at["function"], at["line"]), index
    if not at["line"] and (numbered := _DJANGO_CODE.match(code)):
        return python_frame(at["file"], at["function"], numbered[1], numbered[2]), below
    return python_frame(at["file"], at["function"], at["line"], code), below


def _is_code(log: Log, frame: int, index: int) -> bool:
    line = log.line(index)
    if line.startswith(('File "', "```", "Traceback (", "[Previous", "During handling")):
        return False
    if log.indent(index) > log.indent(frame):
        return not ERROR_LINE.match(line)
    name, colon, _ = line.partition(": ")
    is_error = ERROR_LINE.match(line) or (colon and name.replace(".", "_").isidentifier())
    return not (is_error or _LOCATED_FRAME.match(line))


def _with_context(log: Log, index: int, at: re.Match[str]) -> tuple[Frame, int]:
    """Reads the numbered listing below a frame, in which an arrow marks the line that ran."""
    number, code, last = at["line"], "", index
    for below in log.below(index, _MAX_CONTEXT):
        line = log.line(below)
        if marked := _MARKED_CODE.match(line):
            number, code = number or marked[1], marked[2]
        elif line and not _NUMBERED_CODE.match(line):
            break
        last = below if line else last
    return python_frame(at["file"], at["function"], number, code), last


def python_frame(file: str, function: str | None, line: str | None, code: str = "") -> Frame:
    """Names functions as CPython does: notebooks add the class, and rename the top level."""
    name = (function or "").rstrip(".").rpartition(".")[2]
    if not name or name.startswith("<cell"):
        name = "<module>"
    code = code[:_MAX_CODE_LENGTH].strip().rstrip("^~ ")
    return Frame(file, name, int(line) if line else None, code)

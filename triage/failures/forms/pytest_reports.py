"""pytest's long and short reports, where `E` marks the exception and `>` the line that ran."""

import re
from collections.abc import Iterator
from dataclasses import replace

from triage.failures.forms.python_frames import python_frame
from triage.failures.log import Form, Log, Sighting
from triage.failures.model import Frame
from triage.failures.syntax import CAUSE_LINK, CONTEXT_LINK, DOTTED_NAME

_MARKED = re.compile(r"E(?: {2,}|$)")
_ERROR = re.compile(rf"({DOTTED_NAME})(?<!^E)(?:: ?(.*)|$)")
_LOCATION = re.compile(r"(\S[^:]{0,300}+|[A-Za-z]:[^:]{1,300}+):(\d{1,9}):(?: in (\S+)| [\w.]+)?$")
_DEFINITION = re.compile(r"(?:async )?def (\w+)")
_TITLE = re.compile(r"_{3,} .* _{3,}$|={3,} ")
_MAX_LINES = 20
_MAX_REPORT = 600


def _read(log: Log) -> Iterator[Sighting]:
    previous: Sighting | None = None
    done = -1
    for index in log.holding("E  "):
        if index > done and _MARKED.match(log.line(index)):
            first = _report_start(log, index, done)
            last = next(
                i for i in range(index, len(log.lines)) if not _MARKED.match(log.line(i + 1))
            )
            sighting = _sighting(log, first, index, last)
            done = sighting.last if sighting else last
            if sighting:
                link = log.line(first)
                if link.startswith((CAUSE_LINK, CONTEXT_LINK)):
                    sighting.handling, sighting.is_deliberate = previous, CAUSE_LINK in link
                yield (previous := sighting)


def _report_start(log: Log, index: int, done: int) -> int:
    earliest = max(done + 1, index - _MAX_REPORT)
    for above in range(index, earliest, -1):
        line = log.line(above)
        if _TITLE.match(line) or line.startswith((CAUSE_LINK, CONTEXT_LINK)):
            return above
    return earliest


def _sighting(log: Log, first: int, start: int, last: int) -> Sighting | None:
    marked = [log.line(index)[1:].strip() for index in range(start, last + 1)]
    if marked[0].startswith("assert "):
        marked[0] = f"AssertionError: {marked[0]}"
    # A syntax error, or a failure that carries a traceback, names its type further down.
    for offset, line in enumerate(marked):
        if (error := _ERROR.match(line)) and (error[2] is not None or not line.islower()):
            message = "\n".join([error[2] or "", *marked[offset + 1 : offset + _MAX_LINES]])
            closing = _LOCATION.match(log.line(last + 2))
            end = last + 2 if closing and not closing[3] else last
            frames = _frames(log, first, end)
            first = first if frames else start
            return Sighting("python", error[1], message.strip(), first, start, end, frames)
    return None


def _frames(log: Log, first: int, last: int) -> list[Frame]:
    frames: list[Frame] = []
    function = code = ""
    depth = None
    for index in range(first, last + 1):
        line = log.line(index)
        if (definition := _DEFINITION.match(line)) and not code:
            if depth is None or log.indent(index) <= depth:
                function, depth = definition[1], log.indent(index)
        elif line.startswith(">"):
            code = line[1:].strip()
        elif at := _LOCATION.match(line):
            frame = python_frame(at[1], at[3] or function, at[2], code)
            frames.append(replace(frame, code=log.line(index + 1)[:300]) if at[3] else frame)
            function, code, depth = "", "", None
    return [*frames, python_frame("", function, None, code)] if code else frames


FORM = Form(("E   ",), _read)

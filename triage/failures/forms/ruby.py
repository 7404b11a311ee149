"""Ruby exceptions: the innermost frame, the message and the class share the first line."""

import re
from collections.abc import Iterator

from triage.failures.log import Form, Log, Sighting
from triage.failures.model import Frame

_LOCATION = (
    r"(?P<file>[^\s:]{1,300}+|<[^>]{1,300}+>):(?P<line>\d{1,9}):in [`'](?P<function>[^']{1,200}+)'"
)
_CLASS = r"[A-Z]\w*+(?:::[A-Z]\w*+)*+"
_RAISED = re.compile(
    rf"(?<![^\s:]){_LOCATION}: (?P<message>.*?)(?: \((?P<type>{_CLASS})\)(?: .*\^)?)?$"
)
_FRAME = re.compile(rf"(?:\d+: )?(?:from |# )?(?:[A-Z]:)?{_LOCATION}$")
_CLOSING_CLASS = re.compile(rf"\(({_CLASS})\)$")
_LOGGED = re.compile(rf"(?!Traceback)(?P<type>{_CLASS})(?:: | \()(?P<message>.*?)(?:\):)?$")
_MAX_SNIPPET = 8


def _read(log: Log) -> Iterator[Sighting]:
    outer: Sighting | None = None
    done = -1
    for index in log.holding(*FORM.cues):
        if index > done and (sighting := _raised(log, index) or _logged(log, index)):
            if outer and outer.last + 1 == index:  # a cause follows at once
                outer.kind = "wrapper"
            done = sighting.last
            yield (outer := sighting)


def _raised(log: Log, index: int) -> Sighting | None:
    if not (raised := _RAISED.search(log.line(index))):
        return None
    closing = (_CLOSING_CLASS.search(log.line(below)) for below in log.below(index, _MAX_SNIPPET))
    type_ = raised["type"] or next((found[1] for found in closing if found), "RuntimeError")
    callers, last = _frames(log, index, 1)
    # Ruby 2.5 to 2.7 print the callers above the error, outermost first.
    above, first = ([], index) if callers else _frames(log, index, -1)
    frames = [*(callers or above)[::-1], _frame(raised)]
    return Sighting("ruby", type_, raised["message"], first, index, last, frames)


def _logged(log: Log, index: int) -> Sighting | None:
    """Rails and Rake print the class first, and then every frame."""
    if not _FRAME.match(log.line(index)):
        return None
    for at in range(index - 1, max(index - 4, -1), -1):
        if logged := _LOGGED.match(log.line(at)):
            frames, last = _frames(log, index - 1, 1)
            return Sighting("ruby", logged["type"], logged["message"], at, at, last, frames[::-1])
    return None


def _frames(log: Log, index: int, step: int) -> tuple[list[Frame], int]:
    frames: list[Frame] = []
    last = index
    for near in range(index + step, len(log.lines) if step > 0 else -1, step):
        if at := _FRAME.match(log.line(near)):
            frames.append(_frame(at))
            last = near
        elif frames or abs(near - index) > _MAX_SNIPPET:
            break
    return frames, last


def _frame(at: re.Match[str]) -> Frame:
    """Ruby 3.4 added the class to a method's name; it is dropped so that versions agree."""
    function = re.split("[#. ]", at["function"])[-1] if at["function"][0] != "<" else "<main>"
    return Frame(at["file"], function, int(at["line"]))


FORM = Form((":in `", ":in '"), _read)

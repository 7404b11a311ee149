"""Go panics and fatal errors, with the stack of the goroutine that failed."""

import re
from collections.abc import Iterator

from triage.failures.log import Evidence, Form, Log, Sighting
from triage.failures.model import Frame

_PANIC = re.compile(
    r"(?:(?<![A-Za-z] )\bpanic|(?P<fatal>^fatal error)|http: panic serving \S+): "
    r"(?P<message>.+?)(?: \[recovered[^\]]*\])?$"
)
_GOROUTINE = re.compile(r"goroutine \d+ .*\]:$")
_LOCATION = re.compile(r"(.+\.(?:go|s)):(\d{1,9})(?: |$)")
_MAX_PREAMBLE = 40


def _read(log: Log) -> Iterator[Sighting]:
    done = -1
    for index in log.holding(*FORM.cues):
        if index <= done or not (panic := _PANIC.search(log.line(index))):
            continue
        below = log.below(index, _MAX_PREAMBLE)
        start = next((near for near in below if _GOROUTINE.match(log.line(near))), None)
        if start is not None:
            frames, done = _stack(log, start)
            yield Sighting("go", "panic", panic["message"], index, index, done, frames)
        elif not panic["fatal"]:
            evidence = Evidence.ERROR_LINE
            yield Sighting("go", "panic", panic["message"], index, index, index, [], evidence)


def _stack(log: Log, index: int) -> tuple[list[Frame], int]:
    frames: list[Frame] = []
    while at := _LOCATION.match(log.line(index + 2)):
        call = log.line(index + 1)
        function = call[: call.rfind("(")] if call.endswith(")") else call
        if function in ("panic", "runtime.gopanic"):  # what came before only handled it
            frames.clear()
        elif not call.startswith("created by ") and (frames or not call.startswith("runtime.")):
            frames.append(Frame(at[1], function, int(at[2])))
        index += 2
    return frames[::-1], index


FORM = Form(("panic", "fatal error: "), _read)

"""Rust panics, before and after 1.73 moved the message to its own line."""

import re
from collections.abc import Iterator

from triage.failures.log import Form, Log, Sighting
from triage.failures.messages import read_message
from triage.failures.model import Frame

_LOCATION = r"(?P<file>\S+\.rs):(?P<line>\d{1,9})(?::\d+)?"
_NEW = re.compile(rf"panicked at {_LOCATION}:(?P<message>.*)")
_OLD = re.compile(rf"(?s)panicked at '(?P<message>.*?)', {_LOCATION}")
_SYMBOL = re.compile(r"\d+: +(?:0x[0-9a-f]+ - )?(.+?)(?:::h[0-9a-f]{16})?$")
_NUMBERED = re.compile(r"^\d+: ")
_CRATE_HASH = re.compile(r"\[[0-9a-f]{12,16}\]")
_SOURCE = re.compile(r"at (.+?):(\d{1,9})(?::\d+)?$")
_RUNTIME = re.compile(r"<?&?(?:std|core|alloc)::|_*rust|_*libc_start|_start$|main$|<unknown>")
_MAX_MESSAGE_LINES = 6


def _read(log: Log) -> Iterator[Sighting]:
    yield from _panics(log)
    yield from _error_chains(log)


def _error_chains(log: Log) -> Iterator[Sighting]:
    """An error returned from `main` lists its causes below it, the deepest last."""
    for index in log.holding("Caused by:\n"):
        outer, last = log.line(index - 2), index
        while last == index or _NUMBERED.match(log.line(last + 1)):
            last += 1
        if outer.startswith("Error: ") and (cause := _NUMBERED.sub("", log.line(last))):
            at = index - 2
            yield Sighting("rust", "Error", outer[7:], at, at, at, kind="wrapper")
            yield Sighting("rust", "Error", cause, index, last, last)


def _panics(log: Log) -> Iterator[Sighting]:
    done = -1
    for index in log.holding("panicked at "):
        if index <= done:
            continue
        if panic := _NEW.search(log.lines[index]):
            message, last = read_message(log, index, panic["message"].partition(" note: ")[0])
            message = message.partition("stack backtrace:")[0].strip()
        elif panic := _OLD.search("\n".join(log.lines[index : index + _MAX_MESSAGE_LINES])):
            message, last = panic["message"], index + panic[0].count("\n")
        else:
            continue
        frames, done = _backtrace(log, index, last)
        frames = frames or [Frame(panic["file"], "", int(panic["line"]))]
        sighting = Sighting("rust", "panic", message, index, index, done, frames)
        if "PoisonError" in message or message.endswith(("value: Any { .. }", "value: Any")):
            sighting.kind = "fallout"  # of another thread's panic
        yield sighting


def _backtrace(log: Log, index: int, last: int) -> tuple[list[Frame], int]:
    below = log.below(index, _MAX_MESSAGE_LINES)
    start = next((near for near in below if log.line(near) == "stack backtrace:"), None)
    if start is None:
        return [], last
    frames, last = [], start
    while symbol := _SYMBOL.match(log.line(last + 1)):
        source = _SOURCE.match(log.line(last + 2))
        function = _CRATE_HASH.sub("", symbol[1])
        file, line = (source[1], int(source[2])) if source else ("", None)
        if not _RUNTIME.match(function) and not file.startswith("/rustc/"):
            frames.append(Frame(file, function, line))
        last += 2 if source else 1
    return frames[::-1], last


FORM = Form(("panicked at ", "Error: "), _read)

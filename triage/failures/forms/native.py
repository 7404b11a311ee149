"""C and C++ at run time: uncaught exceptions, failed checks and sanitizer reports."""

import re
from collections.abc import Iterator

from triage.failures.forms.native_frames import read_backtrace
from triage.failures.log import Form, Log, Sighting
from triage.failures.messages import read_message

_TERMINATE = re.compile(
    r"terminate called after throwing an instance of '(?P<type>[^'<]++)[^']*+'(?P<message>.*)"
    r"|terminating (?:with|due to) uncaught exception of type (?P<class>[\w:]*\w)[^ ]*+(?P<why>.*)"
)
ABORT_REASON = re.compile(
    r"(?<!\] )Assertion [`'][^`]{1,400}' failed|terminate called without an active exception"
    r"|\b(?:free|malloc|realloc|munmap_chunk)\(\): (?:invalid|corrupted|double|unaligned) [a-z ]+"
    r"|double free or corruption|stack smashing detected|fatal runtime error: [a-z ]+"
)
_ABORT_CUES = (
    "' failed", "terminate called without", "free(): ", "loc(): ", "chunk(): ",
    "or corruption", "smashing", "runtime error:",
)  # fmt: skip
_MAX_REPORTS = 100
_REPORTS = [
    (cue, type_, re.compile(pattern))
    for cue, type_, pattern in (
        ("Check failed: ", "CheckFailed", r"(?:^|\] )Check failed: (.+)"),
        *((cue, "SIGABRT", f"({ABORT_REASON.pattern})") for cue in _ABORT_CUES),
        ("Sanitizer: ", "SanitizerError", r"ERROR: \w+Sanitizer: ([\w-]+)"),
    )
]


def _read(log: Log) -> Iterator[Sighting]:
    for index in log.holding("terminate called", "uncaught exception of type"):
        if thrown := _TERMINATE.search(log.lines[index]):
            yield _uncaught(log, index, thrown)
    for cue, type_, pattern in _REPORTS:
        for index in log.holding(cue)[:_MAX_REPORTS]:
            line = log.line(index)
            if (report := pattern.search(line)) and "Error: " not in line[: report.start()]:
                frames, _ = read_backtrace(log, index)
                yield Sighting("native", type_, report[1], index, index, index, frames)


def _uncaught(log: Log, index: int, thrown: re.Match[str]) -> Sighting:
    message, last = (thrown["why"] or "").lstrip(": "), index
    for near in (index, *log.below(index, 4)):
        _, what, first_line = log.lines[near].partition("what():")
        if what:
            message, last = read_message(log, near, first_line)
            break
    frames, _ = read_backtrace(log, last)
    type_ = thrown["type"] or thrown["class"]
    return Sighting("native", type_, message, index, index, last, frames)


FORM = Form(("terminate called", "uncaught exception of", *(cue for cue, _, _ in _REPORTS)), _read)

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
_REPORTS = [
    (cue, type_, re.compile(pattern))
    for cue, type_, pattern in (
        ("Check failed: ", "CheckFailed", r"(?:^|\] )Check failed: (.+)"),
        ("' failed", "AssertionFailed", r"(?<!\] )Assertion [`'](.{1,400})' failed"),
        ("Sanitizer: ", "SanitizerError", r"ERROR: \w+Sanitizer: ([\w-]+)"),
    )
]


def _read(log: Log) -> Iterator[Sighting]:
    for index in log.holding("terminate called", "uncaught exception of type"):
        if thrown := _TERMINATE.search(log.lines[index]):
            yield _uncaught(log, index, thrown)
    for cue, type_, pattern in _REPORTS:
        for index in log.holding(cue):
            line = log.line(index)
            if (report := pattern.search(line)) and "Error: " not in line[: report.start()]:
                frames, _ = read_backtrace(log, index)
                yield Sighting("native", type_, report[1], index, index, index, frames)


def _uncaught(log: Log, index: int, thrown: re.Match[str]) -> Sighting:
    message, last = (thrown["why"] or "").removeprefix(": "), index
    for near in (index, *log.below(index, 4)):
        _, what, first_line = log.lines[near].partition("what():")
        if what:
            message, last = read_message(log, near, first_line)
            break
    frames, _ = read_backtrace(log, last)
    type_ = thrown["type"] or thrown["class"]
    return Sighting("native", type_, message, index, index, last, frames)


FORM = Form(("terminate called", "uncaught exception of", *(cue for cue, _, _ in _REPORTS)), _read)

"""Undoes what terminals, log collectors and Markdown did to a log."""

from triage.failures.log import Log
from triage.failures.repair.breaks import restore_breaks, unescape_breaks
from triage.failures.repair.markup import strip_gutters, strip_markup
from triage.failures.repair.prefixes import strip_prefixes
from triage.failures.repair.wraps import unwrap, unwrap_below_panels

_MAX_LINE_LENGTH = 2_000
# The outermost damage goes first: a terminal wraps lines that already carry their prefix.
_STEPS = (
    unescape_breaks,
    strip_markup,
    unwrap,
    strip_prefixes,
    strip_gutters,
    unwrap_below_panels,
    restore_breaks,
)


def repair(log: Log) -> Log:
    for step in _STEPS:
        log = step(log)
    if max(map(len, log.lines), default=0) > _MAX_LINE_LENGTH:
        return Log([_shortened(line) for line in log.lines], log.numbers)
    return log


def _shortened(line: str) -> str:
    """Keeps the start of a long line, or its error when a progress bar comes before that."""
    error = line.find("Error: ")
    start = error - 200 if error > _MAX_LINE_LENGTH - 500 else 0
    return line[start : start + _MAX_LINE_LENGTH]

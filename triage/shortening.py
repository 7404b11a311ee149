"""Cuts a long paste down to what is worth carrying in a page or saving."""

from collections.abc import Iterator, Sequence

from triage.failures import Failure

MAX_KEPT = 100_000
_MAX_LINE = 20_000
_MAX_FAILURE_LINES = 300
_LINES_AROUND = 20


def shortened(text: str, failures: Sequence[Failure]) -> str:
    """The failures' own lines, then as room allows those around them and the end of the text."""
    if len(text) <= MAX_KEPT:
        return text
    lines = text.splitlines()
    kept: dict[int, str] = {}
    room = MAX_KEPT
    for index, name in _by_worth(failures, len(lines)):
        if 0 <= index < len(lines) and index not in kept:
            start = max(lines[index].find(name) - _MAX_LINE // 2, 0)
            line = lines[index][start : start + _MAX_LINE]
            if (room := room - len(line) - 2) < 0:
                break
            kept[index] = line
    gaps = {index + 1: "" for index in kept}
    return "\n".join(line for _, line in sorted((gaps | kept).items()))


def _by_worth(failures: Sequence[Failure], count: int) -> Iterator[tuple[int, str]]:
    """Line indexes, each with the word to keep if its line is too long."""
    for failure in failures:
        own = range(failure.lines[0] - 1, failure.lines[1])
        for index in (*reversed(own[-_MAX_FAILURE_LINES:]), *own[:_LINES_AROUND]):
            yield index, failure.name
    for distance in range(_LINES_AROUND):
        for failure in failures:
            yield failure.lines[0] - 2 - distance, ""
            yield failure.lines[1] + distance, ""
        yield count - 1 - distance, ""

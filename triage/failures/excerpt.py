"""Cuts a huge log down to the parts worth reading, which bounds the time of every later step."""

from collections import Counter
from itertools import chain

from triage.failures.log import Log

_MAX_CHARACTERS = 120_000
_MAX_LINES = 3_000
_MAX_LINE_LENGTH = 30_000
_MAX_PLACES = 400
_LINES_ABOVE, _LINES_BELOW = 120, 40
_CHARACTERS_AROUND = 12_000
_WITHOUT_DIGITS = str.maketrans("", "", "0123456789")
_STRONG_CUES = ("Error: ", "Exception: ", "Killed", "Segmentation fault", "panic", " error: ")


def excerpt(text: str, cues: tuple[str, ...]) -> tuple[Log, Counter[int]]:
    """The lines to read, and by line number, how many repeats of that line were left out."""
    lines = text.splitlines()
    is_small = len(text) <= _MAX_CHARACTERS and len(lines) <= _MAX_LINES
    if is_small and max(map(len, lines), default=0) <= _MAX_LINE_LENGTH:
        return Log(lines, list(range(1, len(lines) + 1))), Counter()
    shapes = "\n".join(lines).translate(_WITHOUT_DIGITS).split("\n")
    places = _first_places(shapes, cues)
    kept = _surroundings(lines, places, cues)
    left_out = Counter(shapes) - Counter(shapes[index] for index in kept)
    repeats = Counter({index + 1: left_out[shapes[index]] for index in places})
    return Log.of([(index + 1, kept[index]) for index in sorted(kept)]), repeats


def _first_places(shapes: list[str], cues: tuple[str, ...]) -> list[int]:
    """Where each distinct line with a cue first stands: strong cues, and both ends, first."""
    firsts = dict(zip(reversed(shapes), range(len(shapes) - 1, -1, -1), strict=True))
    distinct = Log(list(firsts), list(firsts.values()))
    places: list[int] = []
    for group in (_STRONG_CUES, cues):
        found = sorted(distinct.numbers[index] for index in distinct.holding(*group))
        places += chain(*zip(found[:_MAX_PLACES], reversed(found), strict=False))
        if len(places) >= _MAX_PLACES:
            break
    return list(dict.fromkeys(places))


def _surroundings(lines: list[str], places: list[int], cues: tuple[str, ...]) -> dict[int, str]:
    kept: dict[int, str] = {}
    room = _MAX_CHARACTERS
    for place in places:
        if room <= 0 or len(kept) >= _MAX_LINES:
            break
        above = range(place, max(place - _LINES_ABOVE, -1), -1)
        below = range(place + 1, min(place + _LINES_BELOW, len(lines)))
        for side in (above, below):
            reach = _CHARACTERS_AROUND
            for index in side:
                if index not in kept:
                    kept[index] = _shortened(lines[index], cues)
                    room -= len(kept[index])
                if (reach := reach - min(len(kept[index]), 300)) < 0 or room < -_MAX_LINE_LENGTH:
                    break
    return kept


def _shortened(line: str, cues: tuple[str, ...]) -> str:
    if len(line) <= _MAX_LINE_LENGTH:
        return line
    hits = (hit for cue in cues if (hit := line.find(cue)) >= 0)
    start = max(min(hits, default=0) - 200, 0)
    return line[start : start + _MAX_LINE_LENGTH]

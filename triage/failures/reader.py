"""From text to failures: repair it, read each form, rank by cause, fold the repeats."""

from collections import Counter
from dataclasses import replace

from triage.failures import fingerprints, forms
from triage.failures.causes import rank_by_cause
from triage.failures.excerpt import excerpt
from triage.failures.log import Log, Sighting
from triage.failures.model import Failure, Frame
from triage.failures.packages import locate
from triage.failures.repair import repair

RULES_VERSION = 6
"""Raise this with any change that can alter a failure: stored ones are then read again."""

MAX_PASTE_BYTES = 10 * 1024 * 1024

_MAX_FAILURES = 20
_MAX_FRAMES = 60
_MAX_MESSAGE_LENGTH = 4_000
_MAX_SIGHTINGS = 300
_MIN_QUOTE_LENGTH = 12


def read_failures(text: str) -> list[Failure]:
    """The failures in any text, the primary one first."""
    if not any(map(text.__contains__, forms.CUES)):
        return []
    log, left_out = excerpt(text, forms.CUES)
    log = repair(log)
    sightings = rank_by_cause(list(forms.sightings(log)), log.numbers)
    return _folded(sightings, log, left_out)


def _folded(sightings: list[Sighting], log: Log, left_out: Counter[int]) -> list[Failure]:
    read: dict[object, Failure] = {}
    failures: dict[str, Failure] = {}
    counts: Counter[str] = Counter()
    for sighting in sightings:
        printed = (sighting.type, sighting.message, *sighting.frames[-3:])
        if printed not in read:
            if len(read) == _MAX_SIGHTINGS:
                continue
            read[printed] = _failure(sighting, log)
        failure = read[printed]
        if whole := next((kept for kept in failures.values() if _quotes(failure, kept)), None):
            # Processes that write at once leave some repeats without their frames.
            counts[whole.fingerprint] += log.line(sighting.at).startswith(f"{sighting.type}:")
            continue
        if len(failures) < _MAX_FAILURES:
            failures.setdefault(failure.fingerprint, failure)
        counts[failure.fingerprint] += 1 + left_out.pop(log.numbers[sighting.at], 0)
    return [replace(failure, count=counts[key]) for key, failure in failures.items()]


def _quotes(line: Failure, whole: Failure) -> bool:
    """Titles and summaries repeat an error without its frames, and often cut short."""
    if line.frames or not whole.frames or line.name not in (whole.name, "error"):
        return False
    is_long_enough = len(line.template) >= min(_MIN_QUOTE_LENGTH, len(whole.template))
    return is_long_enough and whole.template.startswith(line.template)


def _failure(sighting: Sighting, log: Log) -> Failure:
    frames = tuple(locate(frame, sighting.language) for frame in _without_repeats(sighting.frames))
    type_, message = sighting.type, sighting.message[:_MAX_MESSAGE_LENGTH]
    template = fingerprints.template_for(type_, message, frames)
    is_generic = fingerprints.is_generic(type_, template)
    site = fingerprints.site_of(frames) if is_generic else ""
    numbers = log.numbers[sighting.first : sighting.last + 1]
    return Failure(
        language=sighting.language,
        type=type_,
        message=message,
        frames=frames,
        kind=sighting.kind,
        count=1,
        template=template,
        fingerprint=fingerprints.fingerprint(type_, template, site),
        is_generic=is_generic,
        lines=(min(numbers), max(numbers)),
    )


def _without_repeats(frames: list[Frame]) -> list[Frame]:
    """Keeps the innermost turn of any recursion."""
    innermost_first = {(f.file, f.function, f.line): f for f in reversed(frames)}
    return list(innermost_first.values())[:_MAX_FRAMES][::-1]

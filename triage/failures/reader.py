"""From text to failures: repair it, read each form, rank by cause, fold the repeats."""

from collections import Counter
from dataclasses import replace

from triage.failures import fingerprints, forms
from triage.failures.causes import judge
from triage.failures.excerpt import excerpt
from triage.failures.log import Evidence, Log, Sighting
from triage.failures.model import Failure, Frame
from triage.failures.packages import locate
from triage.failures.repair import repair

RULES_VERSION = 2
"""Raise this with any change that can alter a failure: stored ones are then read again."""

MAX_PASTE_BYTES = 10 * 1024 * 1024

_MAX_FAILURES = 20
_MAX_FRAMES = 60
_MAX_MESSAGE_LENGTH = 4_000
_KIND_ORDER = {"cause": 0, "wrapper": 2, "fallout": 3}


def read_failures(text: str) -> list[Failure]:
    """The failures in any text, the primary one first."""
    if not any(map(text.__contains__, forms.CUES)):
        return []
    log, left_out = excerpt(text, forms.CUES)
    log = repair(log)
    sightings = judge(list(forms.sightings(log)))
    sightings.sort(key=lambda sighting: (*_rank(sighting), log.numbers[sighting.at]))
    return _folded(sightings, log, left_out)


def _rank(sighting: Sighting) -> tuple[int, int]:
    """Causes lead, unless they are mere hearsay next to a wrapper that was really printed."""
    is_hearsay = sighting.evidence is Evidence.MENTION
    return _KIND_ORDER[sighting.kind] + 2 * is_hearsay, -sighting.evidence


def _folded(sightings: list[Sighting], log: Log, left_out: Counter[int]) -> list[Failure]:
    failures: dict[str, Failure] = {}
    by_message: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for sighting in sightings:
        failure = _failure(sighting, log)
        message_key = fingerprints.fingerprint(failure.type, failure.template, site="")
        key = by_message.setdefault(message_key, failure.fingerprint)
        if (
            failure.frames and failure.kind == "cause"
        ):  # the same words elsewhere are another failure
            key = failure.fingerprint
        if key in failures or len(failures) < _MAX_FAILURES:
            failures.setdefault(key, failure)
            counts[key] += 1 + left_out.pop(log.numbers[sighting.at], 0)
    return [replace(failure, count=counts[key]) for key, failure in failures.items()]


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

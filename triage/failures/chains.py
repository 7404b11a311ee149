"""Which exception of a Python chain is the cause."""

import re

from triage.failures.log import Evidence, Sighting
from triage.failures.model import short_name

_MAX_FRAMES = 200
_SIGNALLING = {
    "StopIteration", "StopAsyncIteration", "Empty", "CancelledError", "WouldBlock",
    "_FallbackException", "_NotOkStatusException",
}  # fmt: skip
_LOOKUPS = {"KeyError", "AttributeError", "IndexError", "LookupError"}
_CONVERSIONS = {"TypeError", "ValueError"}
_IMPORTS = {"ImportError", "ModuleNotFoundError"}
_ACCESSOR = re.compile(r"_*get|__\w+__$|<?lookup")
_VAGUE = re.compile(r"(?i)\b(?:fail(?:ed|ure)|could not|unable to|went wrong|crashed|aborted)\b")
_QUOTED = re.compile(r"'([^']{1,80})'$")
_HANDLER_CODE = re.compile(
    r"\b(?:e|ex|exc|err|error|exception|traceback)\b|\blog|print|close|clean|shutdown|remove"
    r"|rmtree|report|notify|alert|fail|rollback|abort|warn"
)


def settle_chains(sightings: list[Sighting]) -> list[Sighting]:
    """Leaves one cause in each chain. An exception that was only raised again is dropped."""
    causes: dict[Sighting, Sighting] = {}
    kept = []
    for later in sightings:
        if later.handling:
            earlier = causes.get(later.handling, later.handling)
            if _is_translation(later) and _is_same_error(earlier, later):
                earlier.frames = [*later.frames, *earlier.frames][-_MAX_FRAMES:]
                earlier.last = later.last
                causes[later] = earlier
                continue
            causes[later] = _settle(earlier, later)
        kept.append(later)
    return kept


def _is_same_error(earlier: Sighting, later: Sighting) -> bool:
    is_same_type = short_name(earlier.type) == short_name(later.type)
    return is_same_type and earlier.message.partition("\n")[0] == later.message.partition("\n")[0]


def _settle(earlier: Sighting, later: Sighting) -> Sighting:
    """Returns the link that is the cause so far, and marks the other."""
    if earlier.kind != "cause":
        return later
    if later.kind != "cause":
        return earlier
    if _was_expected(earlier, later):
        earlier.kind = "fallout"
        return later
    later.kind = "wrapper" if _is_translation(later) else "fallout"
    return earlier


def _is_translation(later: Sighting) -> bool:
    return later.is_deliberate or not later.frames or "raise" in later.frames[-1].code


def _was_expected(earlier: Sighting, later: Sighting) -> bool:
    """Whether the code provoked the earlier exception to test something, and then went on."""
    name = short_name(earlier.type)
    if name in _SIGNALLING or earlier.evidence is Evidence.MENTION:
        return True
    is_shallow = bool(earlier.frames) and all(
        _ACCESSOR.match(frame.function) for frame in earlier.frames[1:]
    )
    if _is_translation(later):
        return name in _LOOKUPS | _CONVERSIONS and _says_it_better(later, earlier, is_shallow)
    is_probe = name in _LOOKUPS | _IMPORTS or (name == "NameError" and _only_names_it(earlier))
    return is_probe and is_shallow and not _is_handler_broken(earlier, later)


def _only_names_it(error: Sighting) -> bool:
    return bool(error.frames) and error.frames[-1].code.isidentifier()


def _is_handler_broken(earlier: Sighting, later: Sighting) -> bool:
    if "Unbound" in later.type or f"'{short_name(earlier.type)}'" in later.message:
        return True
    is_reporting = any(frame.file.endswith("traceback.py") for frame in later.frames)
    return is_reporting or bool(_HANDLER_CODE.search(later.frames[0].code))


def _says_it_better(later: Sighting, earlier: Sighting, is_shallow: bool) -> bool:
    if len(earlier.message) > 20 and earlier.message[:60] in later.message:
        return False
    subject = _QUOTED.search(earlier.message)
    if subject and subject[1] in later.message:
        return True
    return is_shallow and len(later.message) > 10 and not _VAGUE.search(later.message)

"""The well-known failure types. `types/*.toml` holds them; docs/browsing.md has the format."""

import re
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec

from triage.failures import Failure

OTHER = "other"

Reach = Literal["message", "site", "caller", "thread"]
"""How far an equal message means the same failure: from anywhere to within one thread."""


class KnownType(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    name: str
    meaning: str
    example: str = ""
    same_within: Reach = "message"
    phrases: list[str] = []
    patterns: list[str] = []
    classes: list[str] = []


@cache
def known_types() -> dict[str, KnownType]:
    files = sorted(Path(__file__).with_name("types").glob("*.toml"))
    parts = (msgspec.toml.decode(f.read_bytes(), type=dict[str, list[KnownType]]) for f in files)
    return {known.id: known for part in parts for known in part["type"]}


def known_type_of(failure: Failure) -> str | None:
    headline = f"{failure.name}: {failure.template}"
    lowered = headline.lower()
    with_code = f"{headline}\n{failure.frames[-1].code[:300] if failure.frames else ''}"
    for type_id, hint, pattern in _rules():
        if hint in lowered and re.search(pattern, lowered if hint else with_code):
            return type_id
    return _by_class().get(failure.name)


@cache
def _rules() -> list[tuple[str, str, re.Pattern[str]]]:
    """A phrase comes with its longest part, which is far quicker to look for than a pattern."""
    rules = []
    for known in known_types().values():
        rules += [(known.id, "", re.compile(pattern)) for pattern in known.patterns]
        for phrase in known.phrases:
            parts = phrase.removeprefix("^").split("*")
            start = "^" if phrase[0] == "^" else "(?<![a-z])" * phrase[0].isalpha()
            pattern = start + ".*".join(map(re.escape, parts))
            rules.append((known.id, max(parts, key=len), re.compile(pattern)))
    return rules


@cache
def _by_class() -> dict[str, str]:
    return {name: known.id for known in known_types().values() for name in known.classes}

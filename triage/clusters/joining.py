"""Joins a new fingerprint to a group when the ranker is confident that it is the same failure.

It is compared with the group's leader alone, so unlike failures are never chained together.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterable

from triage.ranking.pairs import same_chance
from triage.ranking.profiles import Profile

CONFIDENT = 0.8
LEADERS_PER_KEY = 12  # a key that more share tells little, and would make the work quadratic
_OPENING_WORDS = 5


def keys_of(profile: Profile) -> set[int]:
    """Only failures that share a key are compared: the same opening words, or the same site.

    A generic message has none. It is alike in unlike failures, and its site is in its fingerprint.
    """
    if profile.is_generic:
        return set()
    texts = [" ".join(profile.words[:_OPENING_WORDS])]
    if profile.sites:
        texts.append(f"{profile.sites[0]} {profile.code[0]}")
    return {zlib.crc32(ascii((profile.name, text)).encode()) for text in texts}


class Leaders:
    def __init__(self, known: Iterable[tuple[int, Profile]] = ()) -> None:
        self._by_key: defaultdict[int, list[Profile]] = defaultdict(list)
        for key, profile in known:
            self._by_key[key].append(profile)

    def leader_for(self, profile: Profile) -> str | None:
        leaders = {one.fingerprint: one for key in keys_of(profile) for one in self._by_key[key]}
        chances = [
            (same_chance(profile, leader), fingerprint)
            for fingerprint, leader in leaders.items()
            if _names_agree(profile, leader)
        ]
        chance, fingerprint = max(chances, default=(0.0, None))
        return fingerprint if chance >= CONFIDENT else None

    def add(self, profile: Profile) -> list[int]:
        """Returns the keys under which it can be found."""
        keys = sorted(key for key in keys_of(profile) if len(self._by_key[key]) < LEADERS_PER_KEY)
        for key in keys:
            self._by_key[key].append(profile)
        return keys


def _names_agree(one: Profile, other: Profile) -> bool:
    return one.quoted <= other.quoted or other.quoted <= one.quoted

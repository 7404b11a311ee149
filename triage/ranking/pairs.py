"""Compares two failures. Each feature is named for what it shows, and lies around 0 to 1."""

import re
from functools import lru_cache
from math import log1p

from rapidfuzz.distance import Indel

from triage.ranking.model import Features, chance
from triage.ranking.profiles import Profile
from triage.ranking.words import Rarity

_USUAL = Rarity()
_SETUP = re.compile(
    r"Import|Module|NoClassDef|ClassNotFound|NoSuchMethod|LinkError|Resolution|module '|keyword arg"
    r"|out of memory|OutOfMemory|\bOOM\b|version|install|compiled|librar|driver|compatib|deprecat"
    r"|support|implement",
    re.IGNORECASE,
)


def same_chance(one: Profile, other: Profile) -> float:
    """From the text alone, so that it stays the same however the base grows."""
    if is_never_same(one, other) or one.kind != other.kind:
        return 0.0
    return min(chance("pair", pair_features(a, b)) for a, b in ((one, other), (other, one)))


def pair_features(mine: Profile, theirs: Profile) -> Features:
    return compare(mine, theirs, _USUAL, _USUAL) | describe(mine)


def is_never_same(mine: Profile, theirs: Profile) -> bool:
    """A message that says little, raised in code that has nothing in common."""
    if not (mine.is_generic and mine.sites and theirs.sites):
        return False
    shares_code = _telling_sites(mine) & set(theirs.sites) or mine.code[0] in filter(
        None, theirs.code
    )
    return not shares_code and mine.fingerprint != theirs.fingerprint


def is_identical(mine: Profile, theirs: Profile) -> bool:
    """The same failure by way of the very same frames."""
    is_same = mine.fingerprint == theirs.fingerprint and mine.sites == theirs.sites
    return is_same and len(_telling_sites(mine)) > 1


def describe(mine: Profile) -> Features:
    return {"generic_message": mine.is_generic, "only_a_wrapper": mine.kind != "cause"}


def is_about_setup(profile: Profile) -> bool:
    """Such an error has one fix whoever meets it. Others depend on the caller's code or data."""
    return _is_about_setup(profile.name, profile.template[:200])


@lru_cache(maxsize=1024)
def _is_about_setup(name: str, template: str) -> bool:
    return bool(_SETUP.search(f"{name}: {template}"))


def _telling_sites(profile: Profile) -> set[str]:
    """Every program passes through the standard library, and has a top level."""
    frames = zip(profile.sites, profile.packages, strict=True)
    return {site for site, package in frames if package != "stdlib" and not site.startswith("<")}


def likeness(mine: Profile, theirs: Profile, rarity: Rarity) -> float:
    """A quick guess from 0 to 1, to choose which of a thread's failures to compare."""
    a, b = {mine.name, *mine.words, *mine.printed}, {theirs.name, *theirs.words, *theirs.printed}
    return (
        0.55 * rarity.total(a & b) / rarity.total(a | b)
        + 0.3 * (mine.fingerprint == theirs.fingerprint)
        + 0.15 * (bool(mine.sites) and mine.sites[:1] == theirs.sites[:1])
    )


def compare(mine: Profile, theirs: Profile, rarity: Rarity, site_rarity: Rarity) -> Features:
    message = _messages(mine, theirs, rarity)
    alike = message["template_words"]
    if not (mine.sites and theirs.sites):
        return message | {"generic_without_stack": mine.is_generic * alike}
    shared = _telling_sites(mine) & set(theirs.sites)
    raised_there = mine.sites[0] in theirs.sites or theirs.sites[0] in mine.sites
    rarest = max(map(site_rarity.__getitem__, shared), default=0.0)
    own_sites = {mine.own_site, theirs.own_site}
    return message | {
        "same_raising_function": (mine.sites[0] == theirs.sites[0])
        * site_rarity[mine.sites[0]] ** 2,
        "same_raising_line": mine.code[0] != "" and mine.code[0] == theirs.code[0],
        "shared_frames": log1p(site_rarity.mass(shared)),
        "raised_elsewhere": (not raised_there) * alike,
        "generic_raised_elsewhere": mine.is_generic and not raised_there,
        "generic_in_other_code": mine.is_generic * (1 - rarest) * alike,
        "other_caller": "" not in own_sites and not own_sites & shared and not is_about_setup(mine),
        "rarest_frame": rarest**2,
    }


def _messages(mine: Profile, theirs: Profile, rarity: Rarity) -> Features:
    a, b = set(mine.words), set(theirs.words)
    printed_a, printed_b = set(mine.printed), set(theirs.printed)
    shared = rarity.total(a & b)
    shares = [shared / rarity.total(side) if side else float(not a and not b) for side in (a, b)]
    is_same = mine.fingerprint == theirs.fingerprint
    unshared = (max(map(rarity.__getitem__, side), default=0.0) for side in (a - b, b - a))
    return {
        "same_fingerprint": is_same,
        "other_type": not is_same and mine.name != theirs.name,
        "template_words": (sum(shares) / 2) ** 2,
        "template_letters": Indel.normalized_similarity(mine.template[:200], theirs.template[:200])
        ** 4,
        "printed_words": Indel.normalized_similarity(mine.printed, theirs.printed) ** 4
        * bool(printed_a),
        "rare_shared_words": log1p(rarity.mass(printed_a & printed_b)),
        "shared_details": log1p(rarity.mass((printed_a - a) & printed_b)),
        "same_quoted_names": bool(mine.quoted) and mine.quoted == theirs.quoted,
        "other_quoted_names": bool(mine.quoted - theirs.quoted and theirs.quoted - mine.quoted),
        "rare_word_swapped": min(unshared) * min(shares),
        "same_setup_error": is_same and not mine.is_generic and is_about_setup(mine),
        "printed_alike": bool(printed_a) and mine.printed == theirs.printed,
        "matches_a_wrapper": theirs.kind != "cause",
    }

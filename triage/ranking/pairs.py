"""Compares two failures."""

from triage.ranking.profiles import Profile


def same_chance(one: Profile, other: Profile) -> float:
    """The chance that they are the same failure, from their text alone."""
    mine, theirs = (
        {one.name, *one.words, *one.sites[:1]},
        {other.name, *other.words, *other.sites[:1]},
    )
    return len(mine & theirs) / len(mine | theirs)

"""Arranges the outcome of a search for its page."""

from dataclasses import dataclass, field

from triage.failures import Failure, read_failures
from triage.search import Outcome, Result
from triage.search.sightings import Sighting, sightings


@dataclass
class Card:
    result: Result
    sighting: Sighting | None
    twins: list[Result] = field(default_factory=list)


@dataclass(frozen=True)
class Choice:
    """A failure of the paste, with the number that searches for it."""

    number: int
    failure: Failure


def cards(outcome: Outcome, sees_private: bool) -> tuple[list[Card], list[Card]]:
    """Those to show and those to fold away. A question has no near misses."""
    seen = sightings([group for r in outcome.results if (group := _group(r))], sees_private)
    by_name: dict[str, Card] = {}
    for result in outcome.results:
        if result.twin_of in by_name:
            by_name[result.twin_of].twins.append(result)
        else:
            by_name[result.thread.name] = Card(result, seen.get(_group(result)))
    shown: list[Card] = []
    near_misses: list[Card] = []
    for card in by_name.values():
        is_miss = outcome.searched is not None and card.result.match == "related"
        (near_misses if is_miss else shown).append(card)
    return shown, near_misses


def choices(outcome: Outcome, carried: str) -> tuple[int, list[Choice]]:
    """The number of the failure that was searched for, and the others.

    They are numbered in the text that the page carries, since the next search reads that.
    """
    failures = outcome.failures if carried == outcome.text else read_failures(carried)
    searched = outcome.searched.fingerprint if outcome.searched else ""
    numbered = [Choice(number, failure) for number, failure in enumerate(failures)]
    current = next((one.number for one in numbered if one.failure.fingerprint == searched), 0)
    return current, [one for one in numbered if one.failure.fingerprint != searched]


def _group(result: Result) -> str:
    return (result.failure and result.failure.group_id) or ""

"""The features of each candidate thread: its words, its project, and its closest failure."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import log1p

from triage.ranking.evidence import Candidate, Paste
from triage.ranking.model import Features
from triage.ranking.pairs import compare, describe, is_about_setup, likeness
from triage.ranking.profiles import Card, Profile, Reported
from triage.ranking.telling import TellingWords
from triage.ranking.words import words


@dataclass(frozen=True)
class Compared:
    card: Card
    failure: Reported | None
    features: Features
    context_share: float


def compare_all(paste: Paste, candidates: Sequence[Candidate]) -> Iterator[Compared]:
    field, mine = _Field(paste, candidates), paste.profile
    telling = TellingWords(paste, candidates)
    for candidate in candidates:
        features = _words(paste, candidate) | field.standing(candidate) | telling.of(candidate)
        closest = _closest(paste, mine, candidate) if mine else None
        if mine is None:
            known = (candidate.closeness.get(one.digest, 0.0) for one in candidate.card.failures)
            features["close_in_meaning"] = max(known, default=0.0)
        else:
            features |= describe(mine)
            features |= _failure(paste, mine, closest, candidate) if closest else _prose(candidate)
            features["other_project"] = _foreignness(mine, features) * candidate.word_share
        yield Compared(candidate.card, closest, features, candidate.context_share)


def _prose(candidate: Candidate) -> Features:
    return {"no_failure_in_thread": True, "described_in_prose": candidate.word_share}


def _foreignness(mine: Profile, features: Features) -> float:
    """How little ties the paste to the thread's project, where that matters."""
    ties = ("project_named", "project_knows_context", "rarest_frame")
    return 0 if is_about_setup(mine) else 1 - max(features.get(tie, 0) for tie in ties)


def _words(paste: Paste, candidate: Candidate) -> Features:
    title, rarity = candidate.card.title_words, paste.rarity
    specific = min(1.0, paste.message_mass / 1.5)
    return {
        "message_words_in_thread": candidate.word_share**2 * specific,
        "message_quoted": candidate.phrase_share**2 * specific,
        "context_words": log1p(candidate.context_share * paste.context_mass),
        "context_and_message": candidate.context_share * candidate.word_share,
        "title_in_paste": rarity.total(title & paste.words) / (rarity.total(title) or 1),
        "title_in_names": rarity.total(title & paste.name_parts) / (rarity.total(title) or 1),
        "many_words": log1p(candidate.card.characters / 1000) / 4,
        "long_thread": log1p(candidate.card.comments) / 2,
    }


def _closest(paste: Paste, mine: Profile, candidate: Candidate) -> Reported | None:
    failures = candidate.card.failures
    if len(failures) < 2:
        return failures[0] if failures else None
    return max(
        failures,
        key=lambda one: (
            likeness(mine, one.profile, paste.rarity)
            + 0.15 * candidate.closeness.get(one.digest, 0.0)
            + 0.03 * (one.profile.kind == "cause")
        ),
    )


def _failure(paste: Paste, mine: Profile, theirs: Reported, candidate: Candidate) -> Features:
    features = compare(mine, theirs.profile, paste.rarity, paste.site_rarity)
    # Shared words stand in for a vector that is not there yet.
    closeness = candidate.closeness.get(theirs.digest, features["template_words"] ** 0.5)
    others = [other for other in paste.others if other.kind == "cause"]
    pairs = (
        (a, b.profile) for a in others for b in candidate.card.failures if a.name == b.profile.name
    )
    return features | {
        "close_in_meaning": closeness,
        "many_failures": log1p(len(candidate.card.failures) - 1) / 2,
        "another_pasted_failure": max((likeness(*p, paste.rarity) for p in pairs), default=0) ** 2,
    }


class _Field:
    """All the candidates together, to tell how one stands among them."""

    def __init__(self, paste: Paste, candidates: Sequence[Candidate]) -> None:
        self._paste = paste
        self._best_message = max((one.message_score for one in candidates), default=0) or 1
        self._context: defaultdict[str, float] = defaultdict(float)
        self._pointed_to: defaultdict[str, float] = defaultdict(float)
        self._best_words = max((one.word_share for one in candidates), default=0)
        for one in candidates:
            repository = one.card.repository
            self._context[repository] = max(self._context[repository], one.context_share)
            for name in map(str.lower, one.card.references):
                quotes = one.phrase_share * one.word_share
                self._pointed_to[name] = max(self._pointed_to[name], quotes)

    def standing(self, candidate: Candidate) -> Features:
        card, paste = candidate.card, self._paste
        named = max(
            paste.rarity.total(name & paste.words) / (paste.rarity.total(name) or 1)
            for name in _spellings(card.repository)
        )
        return {
            "bm25_of_message": candidate.message_score / self._best_message,
            "project_knows_context": self._context[card.repository],
            "project_named": named,
            "other_has_more_words": self._best_words - candidate.word_share,
            "pointed_to_by_a_match": self._pointed_to[f"{card.repository}#{card.number}".lower()],
        }


@lru_cache(maxsize=10_000)
def _spellings(repository: str) -> tuple[frozenset[str], ...]:
    """A project's name as a folder has it, and as a package does."""
    name = repository.partition("/")[2]
    return frozenset(words(name)), frozenset(words(name.replace("-", "_")))

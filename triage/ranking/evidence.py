"""What the ranker is told about a paste and about each candidate thread."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import repeat

from triage.failures import Failure
from triage.ranking.profiles import Card, Profile
from triage.ranking.words import Rarity, name_parts, words

MESSAGE_WORDS = 30
RARE_WORDS = 40
PHRASES = 12
SITES = 8
CONTEXT_CHARACTERS = 4000
CONTEXT_FLOOR = 0.5  # a word or two around the message are not yet a context
UNKNOWN_WEIGHT = 0.3

Shares = dict[str, float]


class Paste:
    """The first of `failures` is the one to search for. With none, the text is a question."""

    def __init__(
        self, text: str, failures: Sequence[Failure], rarity: Rarity, site_rarity: Rarity
    ) -> None:
        self.rarity, self.site_rarity = rarity, site_rarity
        self.profile = Profile.of(failures[0]) if failures else None
        self.gist = failures[0].digest if failures else text.strip()[-500:]
        self.others = [Profile.of(failure) for failure in failures[1:4]]
        nearby = _around(text, failures[0]) if failures else text[-CONTEXT_CHARACTERS:]
        around = words(nearby)
        message = (self.profile.printed or self.profile.words) if self.profile else around
        self.words = frozenset([*around, *message])
        self.name_parts = name_parts(nearby) - self.words
        sites = self.profile.sites[:SITES] if self.profile else []
        self.site_weights = {site: 5 * site_rarity[site] for site in sites}

        name = words(self.profile.name) if self.profile else []
        self.message_words = self._rarest({*name, *message}, MESSAGE_WORDS)
        known = (word for word in self.words if not word.isdigit() and rarity.count(word))
        self.rare_words = self._rarest(known, RARE_WORDS)
        telling = [word for word in self.message_words if not word.isdigit()]
        self.word_shares, self.message_mass = self._shares(telling)
        context = [word for word in self.rare_words if word not in self.message_words]
        self.context_shares, self.context_mass = self._shares(context, CONTEXT_FLOOR)
        self.phrase_shares = self._phrase_shares(message)

    def _rarest(self, among: Iterable[str], count: int) -> list[str]:
        return sorted(among, key=lambda word: (-self.rarity[word], word))[:count]

    def _shares(self, among: Sequence[str], floor: float = 0) -> tuple[Shares, float]:
        """A word that no thread has is often the user's own name for something, so counts less."""
        known = list(filter(self.rarity.count, among))
        mass = self.rarity.mass(known)
        mass += floor + UNKNOWN_WEIGHT * (self.rarity.mass(among) - mass)
        return {word: self.rarity[word] ** 2 / mass for word in known}, mass

    def _phrase_shares(self, message: Sequence[str]) -> dict[tuple[str, ...], float]:
        runs = [tuple(message[at : at + 3]) for at in range(max(1, len(message) - 2))]
        weights = {run: self.rarity.total(run) ** 2 for run in runs[: 3 * PHRASES] if run}
        known = [run for run in weights if all(map(self.rarity.count, run))]
        unknown = sum(weights.values()) - sum(weights[run] for run in known)
        known = sorted(known, key=lambda run: (-weights[run], run))[:PHRASES]
        total = sum(weights[run] for run in known) + UNKNOWN_WEIGHT * unknown
        return {run: weights[run] / total for run in known}


def share(weights: Shares, held: Iterable[str]) -> float:
    return sum(map(weights.get, held, repeat(0.0)))


def _around(text: str, failure: Failure) -> str:
    """The failure's own lines, and as much as fits of what is before and after them."""
    if len(text) <= CONTEXT_CHARACTERS:
        return text
    end = sum(map(len, text.splitlines(keepends=True)[: failure.lines[1]]))
    end = min(len(text), end + CONTEXT_CHARACTERS // 4)
    return text[max(0, end - CONTEXT_CHARACTERS) : end]


@dataclass(frozen=True)
class Candidate:
    card: Card
    closeness: Mapping[int, float]  # of vectors, by digest
    held: Set[str]  # those of the paste's words that the thread holds anywhere
    word_share: float  # of the message's words, by rarity
    context_share: float  # likewise of the rare words around the message
    message_score: float  # BM25 of the message's words
    phrase_share: float  # of the message's runs of three words

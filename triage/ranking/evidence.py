"""What the ranker is told about a paste and about each candidate thread."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from triage.failures import Failure
from triage.ranking.profiles import Card, Profile
from triage.ranking.words import Rarity, words

MESSAGE_WORDS = 30
RARE_WORDS = 30
PHRASES = 12
CONTEXT_CHARACTERS = 6000

Shares = dict[tuple[str, ...], float]


class Paste:
    def __init__(
        self, text: str, failures: Sequence[Failure], rarity: Rarity, site_rarity: Rarity
    ) -> None:
        """The first failure is the one to search for."""
        self.rarity, self.site_rarity = rarity, site_rarity
        self.profile = Profile.of(failures[0]) if failures else None
        self.others = [Profile.of(failure) for failure in failures[1:4]]
        self.words = frozenset(words(text[-CONTEXT_CHARACTERS:]))
        message = (
            words(self.profile.name) + self.profile.words
            if self.profile
            else words(text[-CONTEXT_CHARACTERS:])
        )
        self.message_words = list(dict.fromkeys(message))[:MESSAGE_WORDS]
        self.rare_words = self._rarest(w for w in self.words if not w.isdigit())
        self.site_weights = (
            {s: 5 * site_rarity[s] for s in self.profile.sites[:8]} if self.profile else {}
        )
        self.word_shares = self._shares((word,) for word in self.message_words)
        self.phrase_shares = self._shares(list(zip(message, message[1:], message[2:]))[:PHRASES])
        self.context_shares = self._shares(
            (w,) for w in self.rare_words if w not in self.message_words
        )

    def _rarest(self, among: Iterable[str]) -> list[str]:
        known = (word for word in among if self.rarity[word] < 1)
        return sorted(known, key=lambda word: (-self.rarity[word], word))[:RARE_WORDS]

    def _shares(self, phrases: Iterable[tuple[str, ...]]) -> Shares:
        weights = {phrase: sum(self.rarity[word] for word in phrase) for phrase in phrases}
        total = sum(weights.values())
        return {phrase: weight / total for phrase, weight in weights.items()}


@dataclass(frozen=True)
class Candidate:
    card: Card
    paste_score: float  # BM25 of the paste's rare words
    message_score: float
    word_share: float  # of the message's words, by rarity, that the thread holds anywhere
    phrase_share: float  # likewise of its runs of three words
    context_share: float  # likewise of the rare words around the message
    closeness: Mapping[int, float]  # by digest

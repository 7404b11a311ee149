"""The words that tell candidates apart. One that is rare in the base still tells little if most
candidates hold it, as they do a library's boilerplate."""

from collections import Counter
from collections.abc import Sequence
from math import log, log1p

from triage.ranking.evidence import Candidate, Paste, Shares, share
from triage.ranking.model import Features


class TellingWords:
    def __init__(self, paste: Paste, candidates: Sequence[Candidate]) -> None:
        holders = Counter(word for one in candidates for word in one.held)
        size = len(candidates) + 1
        self._weights = {
            word: paste.rarity[word] * log(size / (holders[word] + 0.5)) / log(2 * size)
            for word in [*paste.word_shares, *paste.context_shares]
        }
        message = {word: self._weights[word] for word in paste.word_shares}
        template = paste.profile.words if paste.profile else ()
        self._shares = {
            "telling_words_of_message": _normalised(message),
            "telling_words_of_template": _normalised(
                {word: weight for word, weight in message.items() if word in template}
            ),
            "telling_words_of_paste": _normalised(
                {word: weight * paste.rarity[word] for word, weight in self._weights.items()}
            ),
        }

    def of(self, candidate: Candidate) -> Features:
        features = {name: share(shares, candidate.held) for name, shares in self._shares.items()}
        return features | {"telling_words": log1p(share(self._weights, candidate.held))}


def _normalised(weights: Shares) -> Shares:
    total = sum(weights.values())
    return {word: weight / total for word, weight in weights.items()}

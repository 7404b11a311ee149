"""Orders candidate threads by the chance that they are about the pasted failure."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from triage.ranking import model
from triage.ranking.evidence import Paste
from triage.ranking.features import Compared
from triage.ranking.pairs import is_identical, is_never_same

SAME = 0.58
SIMILAR = 0.25
# Among threads about the same failure, an answer is worth this much chance.
_WORTH = {"fixed": 0.2, "confirmed": 0.2, "suggested": 0.1, None: 0.0}


@dataclass(frozen=True)
class Ranked:
    compared: Compared
    chance: float

    @property
    def post(self) -> int:
        """The post whose answer is wanted."""
        return self.compared.failure.post if self.compared.failure else 0


def model_for(paste: Paste) -> str:
    return "paste" if paste.profile else "question"


def rank(
    paste: Paste,
    candidates: Iterable[Compared],
    chance: Callable[[str, model.Features], float] = model.chance,
) -> list[Ranked]:
    ranked = [
        Ranked(one, _limited(chance(model_for(paste), one.features), paste, one))
        for one in candidates
    ]
    return sorted(ranked, key=_order)


def _limited(chance: float, paste: Paste, candidate: Compared) -> float:
    """Rules that hold whatever the weights say. Each keeps the order of what it moves."""
    mine, theirs = paste.profile, candidate.failure and candidate.failure.profile
    if mine and (mine.kind != "cause" or (theirs and is_never_same(mine, theirs))):
        return min(chance, SAME - 0.15 + 0.14 * chance)
    if mine and theirs and (is_identical(mine, theirs) or _is_same_log(candidate)):
        return max(chance, SAME + 0.05 * chance)
    return chance


def _is_same_log(candidate: Compared) -> bool:
    """The same failure amid the same dozen rare words, which is all that a kill has to show."""
    is_all_there = candidate.context_share >= 0.9 and candidate.features["context_words"] >= 2
    return is_all_there and bool(candidate.features["same_fingerprint"])


def _order(one: Ranked) -> tuple[float, str, int]:
    card = one.compared.card
    worth = _WORTH[card.grades.get(one.post)] if one.chance >= SAME else 0
    return -(one.chance + worth), card.repository, card.number

"""Orders candidate threads by the chance that they are about the pasted failure."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from triage.ranking.evidence import Candidate, Paste
from triage.ranking.profiles import Card, Reported

SAME = 0.7
SIMILAR = 0.25


@dataclass(frozen=True)
class Ranked:
    card: Card
    failure: Reported | None
    chance: float
    reasons: list[str]


def rank(paste: Paste, candidates: Sequence[Candidate]) -> list[Ranked]:
    ranked = []
    for c in candidates:
        best = max(c.card.failures, key=lambda f: c.closeness.get(f.digest, 0), default=None)
        same = bool(
            best and paste.profile and best.profile.fingerprint == paste.profile.fingerprint
        )
        logit = 3 * c.word_share + 2 * c.phrase_share + 2 * c.context_share + 2 * same - 5
        ranked.append(Ranked(c.card, best, 1 / (1 + math.exp(-logit)), ["same message"] * same))
    return sorted(ranked, key=lambda one: -one.chance)

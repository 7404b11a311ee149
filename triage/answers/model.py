"""Two logistic models over a turn's facts and words. benchmarks/fit_answers.py fits them."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


@dataclass(frozen=True, slots=True)
class Weights:
    bias: float
    facts: dict[str, float]
    words: dict[str, float]

    def chance(self, facts: Iterable[str], words: Iterable[str]) -> float:
        distinct = set(words)
        wording = sum(filter(None, map(self.words.get, distinct))) * word_share(len(distinct))
        total = self.bias + sum(filter(None, map(self.facts.get, facts))) + wording
        return round(1 / (1 + math.exp(-total)), 6)  # the sums run in no fixed order


@dataclass(frozen=True, slots=True)
class Model:
    solves: Weights  # that a turn solves the thread
    proven: Weights  # if it does, that the thread shows it to work


def word_share(distinct_words: int) -> float:
    """What one word counts for, so that a long comment does not win by its length."""
    return 1 / math.sqrt(distinct_words)


@cache
def fitted_model() -> Model:
    fitted = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return Model(Weights(**fitted["solves"]), Weights(**fitted["proven"]))

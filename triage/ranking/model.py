"""Logistic models whose weights benchmarks/fit_ranker.py fits."""

import json
import math
from functools import cache
from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights.json")
Features = dict[str, float]


@cache
def weights() -> dict[str, Features]:
    return json.loads(WEIGHTS.read_text())  # type: ignore[no-any-return]


def chance(model: str, features: Features) -> float:
    fitted = weights()[model]
    logit = fitted["bias"] + sum(fitted.get(name, 0) * value for name, value in features.items())
    return 1 / (1 + math.exp(-logit))

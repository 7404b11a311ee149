"""Fits the ranker's weights, and prints figures that are cross-validated by project.

    python -m benchmarks.fit_ranker QUERIES.jsonl [--write] [--ablate]

Run it on a base that holds the labelled threads. Each line of QUERIES has `text`, `repository`,
and the names of threads that are about the `same` failure or a `different` one.
"""

import argparse
import json
import os
import re
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

import django
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.model_selection import GroupKFold

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kb.settings")
django.setup()

from benchmarks.ranker_cases import Case, cases_from, name_of, write_common_words  # noqa: E402
from triage.ranking.features import Compared  # noqa: E402
from triage.ranking.model import WEIGHTS, Features  # noqa: E402
from triage.ranking.ranker import SAME, Ranked, rank  # noqa: E402

# These may only lower the chance and all others only raise it, which keeps weights readable.
AGAINST = (
    "other_",
    "generic_",
    "only_a_",
    "raised_else",
    "rare_word_swapped",
    "matches_a_",
    "many_",
)
ABLATIONS = {
    "vectors": r"close_in_meaning",
    "keywords": r"^(bm25|message|context|title|telling)_|in_prose|more_words|knows_context",
    "frames": r"rais|frame|caller|other_code",
    "project": r"project|pointed_to",
    "fingerprint": r"same_fingerprint|same_setup",
    "all but vectors": r"^(?!close_in_meaning)",
}
SETTING_WEIGHTS = {"whole": 1.0, "elsewhere": 1.0, "five": 0.3, "question": 1.0, "pair": 1.0}
UNJUDGED_WEIGHT, UNJUDGED_TWIN_WEIGHT = 0.5, 0.1
ORDER_WEIGHT = 4.0  # of putting a right thread first, beside giving each a true chance
PENALTY = 3.0
FOLDS = 10


def fit(cases: Sequence[Case], without: str = "") -> Features:
    cases = [case for case in cases if case.compared]
    rows = [(case, one) for case in cases for one in case.compared]
    used = {name for _, one in rows for name in one.features if not _is_in(without, name)}
    names = ["bias", *sorted(used)]
    x = np.array([[1.0] + [one.features.get(name, 0) for name in names[1:]] for _, one in rows])
    y = np.array([name_of(one) in case.same for case, one in rows])
    trust = np.array([_trust(case, one) for case, one in rows])
    sizes = [len(case.compared) for case in cases]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(cases)), sizes)
    per_case = np.array([SETTING_WEIGHTS[case.setting] for case in cases])
    per_row = trust * per_case[owner]
    per_order = ORDER_WEIGHT * per_case * (np.add.reduceat(y, starts) > 0)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        z = x @ weights
        odds = np.exp(z - np.maximum.reduceat(z, starts)[owner]) * trust
        every, right = np.add.reduceat(odds, starts), np.add.reduceat(odds * y, starts) + 1e-30
        total = per_row @ (np.logaddexp(0, z) - y * z) + per_order @ np.log(every / right)
        slope = per_row * (expit(z) - y)
        slope += per_order[owner] * odds * (1 / every[owner] - y / right[owner])
        penalised = np.r_[0, weights[1:]]
        return total + PENALTY * penalised @ penalised, x.T @ slope + 2 * PENALTY * penalised

    signs = [(None, 0) if name.startswith(AGAINST) else (0, None) for name in names[1:]]
    found = minimize(loss, np.zeros(len(names)), jac=True, bounds=[(None, None), *signs]).x
    fitted = sorted(zip(names, found.round(2).tolist(), strict=True), key=lambda pair: -pair[1])
    return {name: weight for name, weight in fitted if weight or name == "bias"}


def _is_in(ablation: str, feature: str) -> bool:
    return bool(ablation and re.search(ablation, feature))


def _trust(case: Case, candidate: Compared) -> float:
    """A result that nobody judged is likely wrong, unless it has the very same fingerprint."""
    if name_of(candidate) in case.judged:
        return 1
    return UNJUDGED_TWIN_WEIGHT if candidate.features.get("same_fingerprint") else UNJUDGED_WEIGHT


def cross_validate(cases: Sequence[Case], without: str = "") -> list[tuple[Case, list[Ranked]]]:
    ranked = []
    for train, test in GroupKFold(FOLDS).split(cases, groups=[case.project for case in cases]):
        chance = partial(_chance, fit([cases[i] for i in train], without))
        ranked += [(cases[i], rank(cases[i].paste, cases[i].compared, chance)) for i in test]
    return ranked


def _chance(weights: Features, _model: str, features: Features) -> float:
    return float(expit(weights["bias"] + sum(weights.get(n, 0) * v for n, v in features.items())))


def figures(ranked: Iterable[tuple[Case, list[Ranked]]]) -> str:
    tops = [
        (
            bool(case.same),
            [name_of(one.compared) in case.same for one in order[:3]],
            order[0].chance,
        )
        for case, order in ranked
        if order
    ]
    answerable = sum(has_answer for has_answer, _, _ in tops)
    claimed = [right[0] for _, right, chance in tops if chance >= SAME]
    return (
        f"top1 {sum(right[0] for _, right, _ in tops) / answerable:.3f}  "
        f"top3 {sum(any(right) for _, right, _ in tops) / answerable:.3f}  "
        f"same_precision {sum(claimed) / max(1, len(claimed)):.3f}  "
        f"same_recall {sum(claimed) / answerable:.3f}"
    )


def calibration(ranked: Iterable[tuple[Case, list[Ranked]]]) -> str:
    judged = [
        (one.chance, name_of(one.compared) in case.same)
        for case, order in ranked
        for one in order[:10]
        if name_of(one.compared) in case.judged
    ]
    bands = zip((0, 0.1, 0.3, 0.5, 0.7, 0.9), (0.1, 0.3, 0.5, 0.7, 0.9, 1), strict=True)
    shares = {band: [right for p, right in judged if band[0] <= p < band[1]] for band in bands}
    return "  ".join(f"{a}-{b}: {np.mean(r):.2f} of {len(r)}" for (a, b), r in shares.items() if r)


def report(title: str, cases: Sequence[Case], without: str = "") -> None:
    ranked = cross_validate(cases, without)
    for setting in dict.fromkeys(case.setting for case in cases):
        print(f"{title:25}{setting:10}", figures(r for r in ranked if r[0].setting == setting))
    if not without:
        print(f"{title:25}right, by chance", calibration(ranked), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("queries", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the product's weights")
    parser.add_argument(
        "--ablate", action="store_true", help="also leave out each kind of evidence"
    )
    arguments = parser.parse_args()
    if arguments.write:
        write_common_words()
    models = cases_from(arguments.queries)
    for model, cases in models.items():
        report(model, cases)
    for kind, pattern in ABLATIONS.items() if arguments.ablate else ():
        report(f"without {kind}", models["paste"], pattern)
    if arguments.write:
        fitted = {model: fit(cases) for model, cases in models.items()}
        WEIGHTS.write_text(json.dumps(fitted, indent=2) + "\n")


if __name__ == "__main__":
    main()

"""Finds failure types among the groups that the catalogue does not know, by their vectors."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from triage.vectors import Vectors

CLOSENESS = 0.55  # from 0 for unrelated errors to 1 for equal ones
MIN_GROUPS = 3
CENTRAL_GROUPS = 8


class Discovery:
    def __init__(self, unrelated_cosine: float) -> None:
        self._cosine = unrelated_cosine + CLOSENESS * (1 - unrelated_cosine)

    def families(self, vectors: Vectors) -> list[list[int]]:
        """The rows of each family, most central first."""
        if len(vectors) < MIN_GROUPS:
            return []
        from sklearn.cluster import AgglomerativeClustering

        labels = AgglomerativeClustering(
            None, metric="precomputed", linkage="average", distance_threshold=1 - self._cosine
        ).fit_predict(1 - vectors @ vectors.T)
        families = defaultdict(list)
        for row, label in enumerate(labels):
            families[label].append(row)
        return [
            [rows[place] for place in by_centrality(vectors[rows])]
            for rows in families.values()
            if len(rows) >= MIN_GROUPS
        ]

    def nearest(
        self, vectors: Vectors, centres: Vectors, rounds: Sequence[int]
    ) -> list[int | None]:
        """The centre that each vector joins: of those close enough, the earliest round's best.

        So a type that is found later takes no group away, however often this is run.
        """
        if not len(centres):
            return [None] * len(vectors)
        cosines = vectors @ centres.T
        merit = np.where(cosines >= self._cosine, cosines - 2.0 * np.array(rounds), -np.inf)
        best = merit.argmax(axis=1)
        return [int(c) if merit[row, c] > -np.inf else None for row, c in enumerate(best)]

    def near_any(self, vectors: Vectors, others: Vectors) -> list[int]:
        return list(map(int, np.flatnonzero((vectors @ others.T).max(axis=1) >= self._cosine)))


def centre_of(vectors: Vectors) -> Vectors:
    """Not normalised: its product with a vector is the mean cosine, as average linkage has it."""
    return np.asarray(vectors.mean(axis=0), dtype=np.float32)


def by_centrality(vectors: Vectors) -> list[int]:
    return list(map(int, np.argsort(-(vectors @ centre_of(vectors)).round(4), kind="stable")))

"""A FAISS index by id: exact while small, compressed and approximate when large."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, Self

import faiss
import numpy as np

from triage.vectors.storage import Vectors

EXACT_UP_TO = 30_000
_LISTS_PROBED = 0.25


class Neighbours:
    """Not safe for threads: a change must not overlap a search."""

    def __init__(self, index: Any) -> None:
        self._index = index

    @classmethod
    def sized_for(cls, count: int, sample: Vectors) -> Self:
        """An empty index for about `count` vectors like the `sample_size(count)` given."""
        dimensions = sample.shape[1]
        if count <= EXACT_UP_TO:
            return cls(faiss.IndexIDMap2(faiss.IndexFlatIP(dimensions)))
        lists = _lists_for(count)
        # IVF keeps ids itself; under an IDMap it returns wrong ones after a removal.
        index: Any = faiss.index_factory(dimensions, f"IVF{lists},SQ8", faiss.METRIC_INNER_PRODUCT)
        index.cp.niter = 8
        index.train(sample)
        index.set_direct_map_type(faiss.DirectMap.Hashtable)  # type: ignore[attr-defined]
        index.nprobe = max(16, math.ceil(lists * _LISTS_PROBED))
        return cls(index)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(faiss.deserialize_index(np.frombuffer(data, np.uint8)))

    def to_bytes(self) -> bytes:
        return bytes(faiss.serialize_index(self._index))

    def __len__(self) -> int:
        return int(self._index.ntotal)

    @property
    def is_exact(self) -> bool:
        return not hasattr(self._index, "nlist")

    @property
    def is_outgrown(self) -> bool:
        if self.is_exact:
            return len(self) > EXACT_UP_TO
        return bool(_lists_for(len(self)) > 2 * self._index.nlist)

    def add(self, ids: Sequence[int], vectors: Vectors) -> None:
        """Remove an id before adding it again, or FAISS holds it twice."""
        self._index.add_with_ids(vectors, np.array(ids, np.int64))

    def remove(self, ids: Sequence[int]) -> None:
        array = np.array(ids, np.int64)
        selector: Any = faiss.IDSelectorBatch if self.is_exact else faiss.IDSelectorArray
        self._index.remove_ids(selector(array))

    def nearest(self, vector: Vectors, count: int) -> dict[int, float]:
        cosines, ids = self._index.search(vector[None], count)
        found = zip(ids[0].tolist(), cosines[0].tolist(), strict=True)
        return {key: cosine for key, cosine in found if key >= 0}

    def vectors_of(self, ids: Iterable[int]) -> dict[int, Vectors]:
        found = {}
        for key in ids:
            try:
                found[key] = self._index.reconstruct(key)
            except RuntimeError:  # FAISS has no cheaper way to ask whether it holds an id
                continue
        return found


def sample_size(count: int) -> int:
    return 1 if count <= EXACT_UP_TO else 40 * _lists_for(count)


def _lists_for(count: int) -> int:
    return 2 * math.isqrt(count)

"""Vectors as the database keeps them: little-endian, in half precision."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


def to_bytes(vector: Vectors) -> bytes:
    return vector.astype("<f2").tobytes()


def from_bytes(rows: Sequence[bytes | memoryview]) -> Vectors:
    return np.frombuffer(b"".join(rows), "<f2").reshape(len(rows), -1).astype(np.float32)

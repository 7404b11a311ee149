"""Embeds digests and finds their neighbours. Torch and FAISS load on first use."""

from triage.vectors.encoder import DEFAULT_MODEL, Encoder, ModelUnavailable, load_encoder
from triage.vectors.storage import Vectors, from_bytes, to_bytes

__all__ = [
    "DEFAULT_MODEL",
    "Encoder",
    "ModelUnavailable",
    "Vectors",
    "from_bytes",
    "load_encoder",
    "to_bytes",
]

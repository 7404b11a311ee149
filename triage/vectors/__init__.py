"""Embeds digests and finds their neighbours. Torch and FAISS load on first use."""

import os
import sys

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

# Threads that spin while they wait make embedding many times slower on a busy machine.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
if sys.platform == "darwin":  # there torch and FAISS each bring an OpenMP, and the two clash
    os.environ.setdefault("KMP_DUPLICATE_LIB_OK", "TRUE")
    os.environ.setdefault("OMP_NUM_THREADS", "1")

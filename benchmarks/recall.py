"""Prints the recall@10 of a base's vector index against exact search.

    python -m benchmarks.recall QUERIES.jsonl

Each line of QUERIES has a `text`. A neighbour as close as the exact tenth counts as found.
"""

import json
import os
import sys
from pathlib import Path

import django
import numpy as np

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kb.settings")
django.setup()

from triage.failures import read_failures  # noqa: E402
from triage.indexes.live import live  # noqa: E402
from triage.vectors import from_bytes  # noqa: E402


def main(queries: Path) -> None:
    live.follow_vectors()
    if live.vectors is None:
        sys.exit(live.model_error or "This base has no vectors.")
    index, encoder = live.vectors
    rows = index.space.vectors.exclude(data=None).values_list("digest", "data")
    ids, data = zip(*rows, strict=True)
    stored, row_of = from_bytes(data), {digest: row for row, digest in enumerate(ids)}
    pastes = [json.loads(line)["text"] for line in queries.read_text("utf-8").splitlines()]
    found = []
    for vector in encoder.encode(
        [one.digest for text in pastes for one in read_failures(text)[:1]]
    ):
        cosines = stored @ vector
        tenth = np.partition(cosines, -10)[-10]
        found += [cosines[row_of[digest]] >= tenth for digest in index.nearest(vector, 10)]
    kind = "exact" if index.is_exact else "approximate"
    print(f"recall@10 {np.mean(found):.3f} among {len(index):,} vectors, {kind}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

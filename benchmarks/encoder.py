"""Times the encoder beside plain `SentenceTransformer.encode`. It needs no Django and no base.

python -m benchmarks.encoder [--device cuda] [--count 100000] [--digests FILE]
"""

import argparse
import random
import time
from collections.abc import Callable
from pathlib import Path

from triage.vectors import DEFAULT_MODEL, Encoder, Vectors

_MESSAGES = (
    "expected tensor cannot open shared object file argument missing index device shape while "
    "loading config.yaml state_dict module has no attribute connection refused must be N"
)


def made_up_digests(count: int) -> list[str]:
    pick, words = random.Random(0), _MESSAGES.split()
    messages = (" ".join(pick.choices(words, k=pick.randint(3, 30))) for _ in range(count))
    return [f"RuntimeError: {message}" for message in messages]


def timed(name: str, encode: Callable[[list[str]], Vectors], digests: list[str]) -> Vectors:
    encode(digests[:256])
    started = time.perf_counter()
    vectors = encode(digests)
    print(f"{name:8}{len(digests) / (time.perf_counter() - started):10,.0f} digests a second")
    return vectors


def main() -> None:
    from sentence_transformers import SentenceTransformer

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--device", default="")
    parser.add_argument("--count", type=int, default=3000)
    parser.add_argument("--digests", type=Path, help="one a line, in place of made-up ones")
    arguments = parser.parse_args()
    lines = arguments.digests.read_text().splitlines() if arguments.digests else None
    digests = (lines or made_up_digests(arguments.count))[: arguments.count]

    plain = SentenceTransformer(arguments.model, device=arguments.device or None)
    timed("plain", plain.encode, digests)
    encoder = Encoder(arguments.model, arguments.device)
    vectors = timed("tracekb", encoder.encode, digests)
    on_cpu = plain.to("cpu").encode(digests[:500], normalize_embeddings=True)
    lowest = (vectors[:500] * on_cpu).sum(axis=1).min()
    print(f"On {encoder.device}; lowest cosine to full precision on the CPU: {lowest:.4f}")


if __name__ == "__main__":
    main()

"""Inputs that the speed benchmark makes for itself."""

import gzip
import re
import uuid
from collections.abc import Iterator
from pathlib import Path

from tests.threads import solved, thread, traceback
from triage.records import Thread

_REPOSITORY = re.compile(rb"(github\.com/(?:repos/)?)(?=[\w.-]+/)")
_ERROR = re.compile(rb"((?:Error|Exception): [^\\\"]{0,60}?\w)(?=[ \\\"])")


def varied_copies(corpus: Path, count: int, folder: Path) -> Iterator[Path]:
    """Each under other owners, and with a word of its own in every error message."""
    for copy in range(count):
        word = f"variant{chr(ord('a') + copy % 26) * (1 + copy // 26)}".encode()
        path = folder / f"copy-{copy}.jsonl.gz"
        with gzip.open(path, "wb", compresslevel=1) as target:
            for source in sorted(corpus.glob("*.jsonl.gz")):
                with gzip.open(source) as lines:
                    for line in lines:
                        line = _REPOSITORY.sub(rb"\1" + word + b"-", line)
                        target.write(_ERROR.sub(rb"\1 " + word, line))
        yield path


def new_threads(count: int) -> list[Thread]:
    """With failures that no base has seen."""
    name = re.sub(r"\d", "x", uuid.uuid4().hex[:10])
    logs = [
        traceback(f"LookupError: no {name}{chr(97 + n % 26)} rate for {n}") for n in range(count)
    ]
    return [
        thread(number, log, repository=f"bench/{name}", comments=solved())
        for number, log in enumerate(logs, 1)
    ]


def long_log(paste: str, megabytes: int) -> str:
    line = "2026-01-05 10:00:{:02d} INFO step {} of the epoch, loss 0.{} and rate 0.001\n"
    steps = range(megabytes * 2**20 // len(line))
    return "".join(line.format(step % 60, step, step % 997) for step in steps) + paste

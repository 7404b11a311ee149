"""Threads written for tracekb, so that an empty base has something to try."""

from pathlib import Path

from triage.dumps import read_dump
from triage.models import Repository
from triage.pipeline.storing import Report, store
from triage.pipeline.writing import writing

SAMPLES = Path(__file__).parent.parent / "samples.jsonl"


def load_samples_if_empty() -> None:
    with writing(), SAMPLES.open("rb") as stream:
        if not Repository.objects.exists():
            store(list(read_dump(stream, SAMPLES.name)), Report(), as_samples=True)

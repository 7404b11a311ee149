"""Threads written for tracekb, so that an empty base has something to try."""

from importlib.resources import files

from triage.dumps import read_dump
from triage.models import Repository
from triage.pipeline.storing import Report, store
from triage.pipeline.writing import writing


def load_samples_if_empty() -> None:
    with writing(), (files("triage") / "samples.jsonl").open("rb") as stream:
        if not Repository.objects.exists():
            store(list(read_dump(stream, "samples.jsonl")), Report(), as_samples=True)

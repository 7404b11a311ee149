from pathlib import Path

import pytest

import triage
from triage.answers import pick_answer, referenced_threads
from triage.dumps import read_dump

INTENDED = {
    "samples/pytorch#1": (1, "confirmed"),
    "samples/pytorch#2": None,
    "samples/pytorch#3": (0, "confirmed"),
    "samples/pytorch#4": (1, "fixed"),
    "samples/pytorch#5": (2, "confirmed"),
    "samples/packaging#1": (1, "fixed"),
    "samples/packaging#2": None,
    "samples/packaging#3": (0, "confirmed"),
    "samples/packaging#4": (0, "suggested"),
    "samples/packaging#5": (1, "confirmed"),
    "samples/django#1": (2, "confirmed"),
    "samples/django#2": None,
    "samples/django#3": (0, "suggested"),
    "samples/django#4": (0, "confirmed"),
    "samples/pandas#1": (0, "fixed"),
    "samples/pandas#2": (0, "confirmed"),
    "samples/pandas#3": (0, "suggested"),
    "samples/networking#1": (0, "confirmed"),
    "samples/networking#2": None,
    "samples/networking#3": (0, "confirmed"),
    "samples/networking#4": (0, "suggested"),
    "samples/python#1": (0, "confirmed"),
    "samples/python#2": (0, "confirmed"),
    "samples/nodejs#1": (0, "fixed"),
    "samples/nodejs#2": (0, "suggested"),
    "samples/java#1": (0, "confirmed"),
    "samples/go#1": (0, "fixed"),
    "samples/go#2": None,
    "samples/rust#1": (0, "confirmed"),
    "samples/cpp#1": (0, "suggested"),
}


@pytest.fixture(scope="module")
def samples():
    path = Path(triage.__file__).with_name("samples.jsonl")
    with path.open("rb") as stream:
        return {thread.name: thread for thread in read_dump(stream, path.name)}


def test_every_sample_has_an_intended_answer(samples):
    assert samples.keys() == INTENDED.keys()


@pytest.mark.parametrize("name", INTENDED)
def test_the_intended_answer_is_picked(samples, name):
    answer = pick_answer(samples[name])
    assert (answer and (answer.position, answer.grade)) == INTENDED[name]


def test_the_duplicate_leads_to_its_original(samples):
    assert referenced_threads(samples["samples/packaging#2"]) == ["samples/packaging#1"]

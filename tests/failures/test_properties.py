import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.failures.damage import DAMAGE
from tests.failures.samples import PYTHON, SAMPLES
from triage.failures import read_failures

# These lose where lines end, which only a CPython traceback says in other ways.
RESHAPING = ["lost newlines", "wrapped at words", "wrapped at 80", "wrapped at 120"]
MARKUP = ["colours", "literal colours", "bold", "entities"]
PREFIXES = ["rank", "MPI", "Ray", "CI", "journal", "stacked", "unheard-of prefix", "interleaved"]
CARRIERS = ["CRLF", "quoted", "fenced", "JSON"]

seeded = settings(derandomize=True, max_examples=300, deadline=None, database=None)
sample_lines = st.sampled_from([line for s in SAMPLES.values() for line in s.text.splitlines()])
cut_lines = st.builds(lambda line, at: line[:at], sample_lines, st.integers(0, 60))
pieces = sample_lines | cut_lines | st.text(max_size=10) | st.sampled_from(["\n"])


def fingerprint(text):
    return read_failures(text)[0].fingerprint


@pytest.mark.parametrize("name", DAMAGE)
def test_damage_keeps_the_fingerprint(name):
    samples = PYTHON if name in RESHAPING else SAMPLES
    damaged = {form: fingerprint(DAMAGE[name](sample.text)) for form, sample in samples.items()}
    assert damaged == {form: fingerprint(sample.text) for form, sample in samples.items()}


@seeded
@given(
    st.sampled_from(list(PYTHON.values())),
    st.tuples(*map(st.sampled_from, (MARKUP, PREFIXES, CARRIERS))),
)
def test_stacked_damage_keeps_the_fingerprint(sample, names):
    text = sample.text
    for name in names:
        text = DAMAGE[name](text)
    assert fingerprint(text) == fingerprint(sample.text)


@seeded
@given(st.lists(pieces, max_size=30), st.sampled_from(["\n", " ", ""]))
def test_any_text_gives_failures_that_lie_within_it(parts, separator):
    text = separator.join(parts)
    for failure in read_failures(text):
        assert 1 <= failure.lines[0] <= failure.lines[1] <= len(text.splitlines())
        assert failure.count >= 1

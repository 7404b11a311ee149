import numpy as np
import pytest

from triage.clusters.discovery import Discovery
from triage.clusters.naming import MAX_LENGTH, name_of
from triage.failures import read_failures


def at_angles(*degrees):
    radians = np.radians(degrees)
    return np.stack([np.cos(radians), np.sin(radians)], axis=1).astype(np.float32)


def test_a_family_needs_three_groups_and_starts_with_its_most_central():
    assert Discovery(0).families(at_angles(0, 180, 10, 185, 4)) == [[4, 0, 2]]


def test_a_model_that_finds_everything_alike_needs_closer_vectors():
    vectors = at_angles(0, 25, 50)
    assert Discovery(0).families(vectors)
    assert not Discovery(0.9).families(vectors)


def test_a_later_type_takes_no_group_from_an_earlier_one():
    vectors, centres = at_angles(25, 80, 200), at_angles(0, 30)
    assert Discovery(0).nearest(vectors, centres, [1, 1]) == [1, 1, None]
    assert Discovery(0).nearest(vectors, centres, [1, 2]) == [0, 1, None]


@pytest.mark.parametrize(
    ("errors", "name"),
    [
        ([f"RuntimeError: no tariff found for '{n}'. Ask the desk {n}" for n in ("tea", "oil", "gin")], "No tariff found for …"),
        ([f"RuntimeError: step {n}: the {n} account is frozen by law" for n in ("cash", "tax", "loan")], "The … account is frozen by law"),
        (["LedgerError: sealed"] * 3, "LedgerError: sealed"),
        (["RuntimeError: книга уже закрыта навсегда"] * 3, "Книга уже закрыта навсегда"),
    ],
)  # fmt: skip
def test_a_name_is_the_shared_clause(errors, name):
    assert name_of([read_failures(error)[0] for error in errors])[0] == name


def test_a_name_stays_short():
    failures = read_failures("RuntimeError: " + "unpronounceableness " * 30) * 3
    assert len(name_of(failures)[0]) <= MAX_LENGTH + 2

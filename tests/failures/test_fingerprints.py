import pytest

from tests.failures.samples import SAMPLES, traceback
from triage.failures import read_failures


def fingerprint(text):
    return read_failures(text)[0].fingerprint


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("ImportError: No module named clay", "ModuleNotFoundError: No module named 'clay'"),
        ("RuntimeError: CUDA out of memory. Tried to allocate 2 GiB", "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 20.00 MiB."),
        ("TypeError: heat() got an unexpected keyword argument 'cone'", "TypeError: Oven.heat() got an unexpected keyword argument 'cone'. Did you mean 'zone'?"),
        ("UnboundLocalError: local variable 'x' referenced before assignment", "UnboundLocalError: cannot access local variable 'x' where it is not associated with a value"),
        ("ZeroDivisionError: float division by zero", "ZeroDivisionError: division by zero"),
        ("IOError: [Errno 2] No such file or directory: '/a/My Files/cones.csv'", r"FileNotFoundError: [Errno 2] No such file or directory: 'C:\\b\\cones.csv'"),
        ("OSError: [Errno 28] No space left on device", "OSError: [Errno 28] Kein Speicherplatz: 'a.bin'"),
        ("ValueError: cannot mix shapes (3,4) and (5,)", "ValueError: cannot mix shapes (10, 2, 8) and (7, 1)"),
        ("TypeError: <Oven object at 0x7f01aa> is on cuda:0", "TypeError: <Oven object at 0x000001F2> is on cuda:3"),
        ("OSError: job 0b1e6f0a-77aa-4c1d-9e01-3a5f0c1d2e3f was lost", "OSError: job 9c2d7e1b-00bb-4a2e-8f12-4b6a1d2e3f40 was lost"),
        ("OSError: cannot read /data/My Kiln/logs/day.txt now", "OSError: cannot read /srv/day.txt now"),
        ("KeyError: 'cone'", "KeyError 'cone' when firing"),
    ],
)  # fmt: skip
def test_joins_one_failure_in_other_words(one, other):
    assert fingerprint(one) == fingerprint(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("ImportError: No module named 'clay'", "ImportError: No module named 'clay.body'"),
        ("AttributeError: 'Oven' object has no attribute 'zone_1'", "AttributeError: 'Oven' object has no attribute 'zone_2'"),
        ("OSError: [Errno 28] No space left", "OSError: [Errno 13] Permission denied"),
        ("OSError: the server answered with status 401", "OSError: the server answered with status 503"),
        ("ImportError: libprobe.so.8: cannot open shared object file", "ImportError: libprobe.so.9: cannot open shared object file"),
        ("RuntimeError: two problems:\n  no gas", "RuntimeError: two problems:\n  no air"),
        ("TypeError: expected float32 but got float64", "TypeError: expected float32 but got float16"),
    ],
)  # fmt: skip
def test_parts_failures_with_different_fixes(one, other):
    assert fingerprint(one) != fingerprint(other)


def at_two_sites(error):
    frames = [("a.py", "mix", "x = y[0]"), ("b.py", "fire", "z = w[0]")]
    return {fingerprint(traceback(error, frame)) for frame in frames}


def test_a_generic_message_is_another_failure_at_another_site():
    assert len(at_two_sites("IndexError: list index out of range")) == 2


def test_a_specific_message_is_the_same_failure_anywhere():
    assert len(at_two_sites("OSError: the gas valve is stuck")) == 1


def test_notebooks_of_any_age_agree():
    assert fingerprint(SAMPLES["old notebook"].text) == fingerprint(SAMPLES["new notebook"].text)


def test_a_bare_assertion_meets_a_title_that_quotes_its_code():
    title = "Stacking: AssertionError: assert height < ceiling"
    assert fingerprint(SAMPLES["bare assert"].text) == fingerprint(title)


def test_an_old_import_error_takes_its_module_from_the_code():
    old = traceback("ImportError: cannot import name Oven", ("a.py", "f", "from kiln import Oven"))
    assert fingerprint(old) == fingerprint(
        "ImportError: cannot import name 'Oven' from 'kiln' (/k.py)"
    )

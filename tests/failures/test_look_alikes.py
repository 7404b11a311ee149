import pytest

from tests.threads import traceback
from triage.failures import read_failures


@pytest.mark.parametrize(
    "error",
    [
        "Exception: Failed to start worker processes.",
        "RuntimeError: The queue was closed because the reader raised an exception.",
        "Exception: process died unexpectedly",
        "multiprocessing.managers.RemoteError:",
        "ProjectError: Encountered errors while starting the services.",
        "NotFoundError: Restoring from checkpoint failed. The graph may have changed.",
    ],
)
def test_a_message_that_only_says_that_something_else_failed_is_a_wrapper(error):
    assert read_failures(traceback(error))[0].kind == "wrapper"


def test_a_long_cpp_signature_does_not_crowd_the_reason_out():
    arguments = ", ".join(["const char *"] * 14)
    signature = f"bool gpu::Call(CODE, {arguments}) [with CODE = driverError; bool THROW = true]"
    one, other = (
        read_failures(traceback(f"RuntimeError: {signature} driver failure: {reason}"))[0]
        for reason in ("no device found", "driver too old")
    )
    assert one.fingerprint != other.fingerprint


def test_a_library_that_does_not_load_is_blamed_on_its_importer():
    def importing(module):
        return read_failures(
            f'Traceback (most recent call last):\n  File "{module}.py", line 2, in load_{module}\n'
            '  File "imp.py", line 343, in load_dynamic\n'
            "ImportError: DLL load failed: The specified module could not be found.\n"
        )[0]

    assert importing("video").fingerprint != importing("audio").fingerprint


@pytest.mark.parametrize(
    "error",
    ["ValueError: range() arg 3 must not be zero", "RuntimeError: generator raised StopIteration"],
)
def test_the_interpreters_own_complaints_differ_by_site(error):
    one, other = (read_failures(traceback(error, site))[0] for site in ("paginate", "resample"))
    assert one.fingerprint != other.fingerprint

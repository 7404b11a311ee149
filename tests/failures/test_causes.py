import pytest

from tests.failures.samples import traceback
from triage.failures import read_failures

FROM = "\nThe above exception was the direct cause of the following exception:\n\n"
DURING = "\nDuring handling of the above exception, another exception occurred:\n\n"
CAUSE = traceback("OSError: the gas valve is stuck")
BROKEN_PIPE = traceback("BrokenPipeError: [Errno 32] Broken pipe")
LOOKUP = traceback("KeyError: 'raku'", ("glaze.py", "pick", "return GLAZES[name]"))


def raising(error, code="raise error"):
    return traceback(error, ("run.py", "main", code))


def ranking(text):
    return [(failure.name, failure.kind) for failure in read_failures(text)]


@pytest.mark.parametrize(
    "text",
    [
        raising("OSError: Caught OSError in DataLoader worker process 0.") + "Original " + CAUSE,
        raising("ProcessRaisedException:\n\n-- Process 1 terminated with the following error:") + CAUSE,
        CAUSE + raising("subprocess.CalledProcessError: Command 'fire' returned non-zero exit status 1."),
        CAUSE + FROM + raising("RuntimeError: the firing failed"),
    ],
)  # fmt: skip
def test_the_original_error_beats_its_wrapper(text):
    cause, wrapper = read_failures(text)
    assert (cause.message, wrapper.kind) == ("the gas valve is stuck", "wrapper")


@pytest.mark.parametrize(
    "text",
    [
        BROKEN_PIPE + CAUSE,
        "Exception ignored in: <function f>\n" + raising("TypeError: no") + CAUSE,
        CAUSE + DURING + raising("NameError: name 'log' is not defined", "log(error)"),
    ],
)
def test_the_cause_beats_its_fallout(text):
    cause, fallout = read_failures(text)
    assert (cause.message, fallout.kind) == ("the gas valve is stuck", "fallout")


def test_a_lookup_translated_on_purpose_is_not_the_cause():
    assert (
        ranking(LOOKUP + FROM + raising("ValueError: unknown glaze 'raku'"))[0][0] == "ValueError"
    )


def test_a_lookup_behind_a_vague_wrapper_is_the_cause():
    assert ranking(LOOKUP + FROM + raising("RuntimeError: the firing failed"))[0][0] == "KeyError"


def test_a_cache_miss_is_not_the_cause_of_what_fails_next():
    assert ranking(LOOKUP + DURING + CAUSE)[0] == ("OSError", "cause")


def test_an_exception_raised_again_is_one_failure_with_both_stacks():
    [failure] = read_failures(CAUSE + FROM + raising("OSError: the gas valve is stuck"))
    assert [frame.function for frame in failure.frames] == ["main", "heat"]


def test_a_traceback_logged_as_a_warning_yields_to_the_fatal_one():
    text = "WARNING retrying\n" + raising("TimeoutError: timed out") + CAUSE
    assert [name for name, _ in ranking(text)] == ["OSError", "TimeoutError"]


def test_a_wrapper_gives_up_the_error_that_it_quotes():
    text = raising("RuntimeError: Failed to import a.b because of this:\nNo module named 'clay'")
    assert ranking(text) == [("ModuleNotFoundError", "cause"), ("RuntimeError", "wrapper")]


def test_a_wrapper_gives_up_the_signal_that_it_reports():
    text = raising("ProcessExitedException: process 0 terminated with signal SIGKILL")
    assert ranking(text) == [("SIGKILL", "cause"), ("ProcessExitedException", "wrapper")]


def test_an_import_error_that_was_only_warned_about_is_the_cause():
    warning = "/x/_state.py:9: UserWarning: Cannot load. Error: 'libprobe.so is missing'\n"
    text = warning + raising("ImportError: cannot import name 'Oven'", "from x._state import Oven")
    assert read_failures(text)[0].message == "libprobe.so is missing"


def test_fallout_alone_is_marked_as_such():
    assert ranking(BROKEN_PIPE) == [("BrokenPipeError", "fallout")]


def test_repeats_fold_into_one_with_a_count():
    assert [failure.count for failure in read_failures(CAUSE + BROKEN_PIPE * 8)] == [1, 8]


def test_a_title_that_quotes_the_traceback_is_not_another_failure():
    [failure] = read_failures("Firing stops with OSError: the gas valve is\n\n" + CAUSE)
    assert (failure.message, failure.count) == ("the gas valve is stuck", 1)


def test_finds_the_cause_in_the_middle_of_a_huge_log():
    cause, fallout = read_failures(BROKEN_PIPE * 5000 + CAUSE + BROKEN_PIPE * 5000)
    assert (cause.lines, fallout.count) == ((20_001, 20_004), 10_000)


def test_a_chain_can_start_without_frames():
    text = "ImportError: clay failed to import\n" + FROM + raising("SystemError: no result set")
    assert ranking(text) == [("ImportError", "cause"), ("SystemError", "wrapper")]


def test_a_handler_that_trips_over_the_exception_is_fallout():
    tripped = raising("AttributeError: 'KeyError' object has no attribute 'why'", "explain()")
    assert ranking(LOOKUP + DURING + tripped)[0] == ("KeyError", "cause")


def test_a_command_that_died_of_a_signal_leads_with_the_signal():
    text = raising("CalledProcessError: Command '['fire']' died with <Signals.SIGSEGV: 11>.")
    assert ranking(text) == [("SIGSEGV", "cause"), ("CalledProcessError", "wrapper")]


@pytest.mark.parametrize("message", [CAUSE, repr(CAUSE)])
def test_an_exception_whose_message_is_a_traceback_is_a_wrapper(message):
    assert ranking(raising(f"KeyError: {message}")) == [
        ("OSError", "cause"),
        ("KeyError", "wrapper"),
    ]


def test_an_error_in_traced_user_code_beats_the_layer_that_reports_it():
    outer = raising(
        "OSError: Exception encountered when calling layer 'a' (type A).\n\nin user code:\n"
    )
    assert read_failures(outer + CAUSE.partition("\n")[2])[0].message == "the gas valve is stuck"


def test_a_pool_names_the_signal_that_ended_its_worker():
    text = raising("TerminatedWorkerError: The exit codes of the workers are {SIGKILL(-9)}")
    assert ranking(text)[0] == ("SIGKILL", "cause")

import json
import subprocess
import sys

import pytest

from tests.failures.samples import SAMPLES, SITE, traceback
from triage.failures import read_failures


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_reads_each_form(sample):
    failure = read_failures(sample.text)[0]
    assert (failure.type, failure.message) == (sample.type, sample.message)
    if sample.function:
        assert failure.frames[-1].function == sample.function


def test_reads_what_this_interpreter_prints():
    code = "def dig(n):\n    return dig(n + 1)\ndig(0)"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    [failure] = read_failures(printed)
    assert failure.type == "RecursionError"
    assert [frame.function for frame in failure.frames] == ["<module>", "dig"]


@pytest.mark.parametrize(
    ("text", "signal"),
    [
        ("Loading weights...\nKilled", "SIGKILL"),
        ("fire.sh: line 5:  812 Killed      python fire.py", "SIGKILL"),
        ("12%|█▏   | 12/100 [00:10<01:00,  1.2it/s]Killed", "SIGKILL"),
        ("worker-1 exited with code 137", "SIGKILL"),
        ("failed (exitcode: -9) local_rank: 1", "SIGKILL"),
        ("[123.7] Out of memory: Killed process 4121 (python)", "SIGKILL"),
        ("[1]    4411 segmentation fault  python fire.py", "SIGSEGV"),
        ("Process finished with exit code -1073741819 (0xC0000005)", "SIGSEGV"),
        ("Illegal instruction (core dumped)", "SIGILL"),
        ("free(): invalid pointer\nAborted (core dumped)", "SIGABRT"),
    ],
)
def test_names_the_signal(text, signal):
    failure = read_failures(text)[0]
    assert (failure.type, failure.kind) == (signal, "cause")


@pytest.mark.parametrize(
    ("text", "type_", "message"),
    [
        ("Help: AssertionError: assert a % b == 0", "AssertionError", "assert a % b == 0"),
        ("I get `ValueError: bad cone given` on every run.", "ValueError", "bad cone given"),
        ('It says "OSError: the door is open" and stops', "OSError", "the door is open"),
        ("ValueError: bad cone given. What should I do?", "ValueError", "bad cone given."),
        ("ValueError: bad cone given\nI use cone 6.", "ValueError", "bad cone given"),
        ("报错ValueError: bad cone given请问怎么办", "ValueError", "bad cone given"),
        ("Install fails with No module named 'kilnlib' here", "ModuleNotFoundError", "No module named 'kilnlib'"),
        ("RuntimeError: two problems:\n\tno gas\n\tno air\nThanks!", "RuntimeError", "two problems:\n\tno gas\n\tno air"),
    ],
)  # fmt: skip
def test_separates_a_message_from_the_prose_around_it(text, type_, message):
    [failure] = read_failures(text)
    assert (failure.type, failure.message) == (type_, message)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "I got an error: it just does not work for me",
        "try:\n    fire()\nexcept OSError:\n    raise ValueError('no gas is left')",
        '    Raises:\n        ValueError: if the cone is unknown.',
        'console.error("TypeError: bad cone given");',
        "retry_on:\n  - TimeoutError\nwait:\n  TimeoutError: 30\nstop_signal: SIGKILL",
        "RootMeanSquaredError: 3.2 - loss: 0.3",
        "kiln.py:3: DeprecationWarning: this will raise ValueError: in a later release",
        "Killed 3 weeds\nexit code 0",
    ],
)  # fmt: skip
def test_finds_nothing_in_text_that_only_mentions_errors(text):
    assert read_failures(text) == []


def test_reads_an_error_kept_in_json_fields():
    stack = ['  File "/var/task/fire.py", line 4, in handle\n    return event["cone"]\n']
    record = json.dumps({"errorMessage": "'cone'", "errorType": "KeyError", "stackTrace": stack})
    [failure] = read_failures(record)
    assert (failure.type, failure.message, failure.frames[0].function) == (
        "KeyError",
        "'cone'",
        "handle",
    )


def test_a_traceback_without_its_last_line_takes_the_type_from_its_code():
    text = traceback("", ("fire.py", "light", "raise OSError('no gas is left')"))
    assert read_failures(text)[0].digest == "OSError: no gas is left"


def test_lines_point_into_the_original_text():
    text = "It stops:\n\n" + traceback("OSError: no gas") + "\nAny idea?"
    assert read_failures(text)[0].lines == (3, 6)


@pytest.mark.parametrize(
    ("file", "place"),
    [
        (f"{SITE}/kilnlib/oven.py", ("kilnlib", "kilnlib/oven.py", True)),
        (r"C:\env\Lib\site-packages\kilnlib\oven.py", ("kilnlib", "kilnlib/oven.py", True)),
        ("/usr/lib/python3.9/json/decoder.py", ("stdlib", "json/decoder.py", True)),
        (r"C:\Python39\lib\json\decoder.py", ("stdlib", "json/decoder.py", True)),
        ("/fsx/me/kilnlib/src/kilnlib/oven.py", ("kilnlib", "kilnlib/oven.py", False)),
        ("/home/me/Desktop/studio-master/tools/fire.py", ("studio", "studio/tools/fire.py", False)),
        ("fire.py", ("", "fire.py", False)),
    ],
)
def test_finds_the_package_of_a_frame(file, place):
    [frame] = read_failures(traceback("OSError: no gas", (file, "light", "pass")))[0].frames
    assert (frame.package, frame.path, frame.is_library) == place


def test_a_cmake_message_goes_on_across_blank_lines():
    text = (
        "CMake Error at CMakeLists.txt:4 (add):\n  The folder\n\n    /x\n\n  is empty.\n\n  More."
    )
    assert read_failures(text)[0].message == "The folder /x is empty."


def test_the_deepest_cause_of_a_rust_error_leads():
    text = "Error: cannot fire\n\nCaused by:\n    0: no schedule\n    1: the disk is gone\n"
    assert [failure.message for failure in read_failures(text)] == [
        "the disk is gone",
        "cannot fire",
    ]

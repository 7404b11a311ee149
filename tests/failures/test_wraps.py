"""Stacks whose line breaks were moved or lost."""

import pytest

from tests.failures.damage import DAMAGE
from triage.failures import read_failures

SHORT_FRAMES = """Traceback (most recent call last):
  File "run.py", line 4, in <module>
    firings = schedule_firings(kilns, glazes, cooling_curve, shelves, dry_run=False)
  File "plan.py", line 9, in schedule_firings
    raise ValueError(problem)
ValueError: the cooling curve has fewer points than the kiln has zones to control
"""
NOTEBOOK = f"""{"-" * 75}
KeyError                                  Traceback (most recent call last)
<ipython-input-3-5c1d> in <module>
----> 1 recipe = load_recipe(shelf, "celadon", with_notes=True, scale_to_grams=500)

/opt/conda/lib/python3.9/site-packages/kiln/recipes/loading.py in load_recipe(shelf, name)
     11     known = read(shelf)
---> 12     return known[name]

KeyError: 'celadon'
"""


def reading(text):
    failure = read_failures(text)[0]
    return failure.type, failure.message, [(f.function, f.line, f.code) for f in failure.frames]


@pytest.mark.parametrize("text", [SHORT_FRAMES, NOTEBOOK], ids=["cpython", "notebook"])
def test_a_mailed_stack_reads_like_the_original(text):
    assert reading(DAMAGE["wrapped at words"](text)) == reading(text)


def test_a_message_is_joined_where_nothing_else_was_wrapped():
    text = "RuntimeError: the thermocouple of the second zone reported nothing at\nstart-up"
    assert reading(text)[1].endswith("reported nothing at start-up")


def test_a_remark_below_a_long_message_stays_out_of_it():
    message = "unsupported operand type(s) for +: 'ConeNumber' and 'str'"
    assert reading(f"TypeError: {message}\nhappens on every second firing")[1] == message


def test_a_notebook_whose_header_is_its_longest_line_is_not_taken_for_wrapped():
    code = "fire(glazes['celadon'], cone=6, hold_minutes=20)"
    lines = [*NOTEBOOK.splitlines()[:3], f"----> 1 {code}", "", "KeyError: 'celadon'", ""]
    text = "\n".join([*lines, "-" * 75, "has come up twice", *lines])
    assert reading(text)[2] == [("<module>", 1, code)] and read_failures(text)[0].count == 2


def test_a_frame_cut_within_the_word_line():
    text = SHORT_FRAMES.replace('"plan.py", line 9', '"plan.py", li\nne 9')
    assert reading(text) == reading(SHORT_FRAMES)


@pytest.mark.parametrize(
    "text",
    [
        "java.lang.IllegalStateException: the door is open\n\tat org.kiln.Door.lock(Door.java:7)",
        "System.IO.IOException: The door is open.\n   at Kiln.Door.Lock(Int32 tries)\n"
        "   at Kiln.Program.Main()",
    ],
    ids=["java", "c#"],
)
def test_an_at_stack_on_one_line(text):
    assert reading(DAMAGE["lost newlines"](text)) == reading(text)

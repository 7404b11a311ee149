"""Lines that a terminal cut at its width, or a mail program at a space."""

import re
from collections import Counter

from triage.failures.log import Log
from triage.failures.syntax import ERROR_LINE, PYTHON_FRAME

_MIN_WIDTH = 40
_USUAL_WIDTHS = (79, 80, 100, 120, 132)
_MAX_PIECES = 4
_WHOLE_FRAME = re.compile(r'File "[^"]{1,400}+"(?: in \w|, line \d++(?:,? in \S|\s*+$))')
_STARTS_A_LINE = re.compile(r'\s*+(?:File "|Traceback \(|at \S+ ?\(|Caused by: |```|$)')
_REST_OF_NAME = re.compile(r"(?!raise$)[\w>]+")
_STACK_CUES = (
    'File "',
    "File\n",
    "Error: ",
    "Exception: ",
    "\tat ",
    "  at ",
    ".rb:",
    "panicked at",
    "--> ",
)


def unwrap(log: Log) -> Log:
    marked = log.holding(*_STACK_CUES)
    if not marked or _has_panel(log):
        return log
    cut_frames = [index for index in marked if _is_cut_frame(log, index)]
    if width := _terminal_width(log, marked, cut_frames):
        return _joined(log, _full_lines(log, marked, width))
    return _joined(log, _word_wraps(log, marked, cut_frames)) if cut_frames else log


def _is_cut_frame(log: Log, index: int) -> bool:
    line = log.lines[index]
    if index + 1 == len(log.lines):
        return False
    if 'File "' not in line:
        return line.strip() == "File"
    if _WHOLE_FRAME.search(line):
        return line[-1].isdigit() and log.lines[index + 1].startswith(", in ")
    return not _starts_a_line(log.lines[index + 1])


def _terminal_width(log: Log, marked: list[int], cut_frames: list[int]) -> int:
    """The length that no line of the stack exceeds, if enough lines are cut exactly there."""
    longest = max(len(log.lines[index]) for index in marked)
    if longest < _MIN_WIDTH:
        return 0
    if longest in (lengths := {len(log.lines[index]) for index in cut_frames}):
        return longest if min(lengths) >= longest - 1 else 0
    span = range(marked[0], min(marked[-1] + _MAX_PIECES, len(log.lines) - 1))
    cut = {
        line
        for index in span
        if len(line := log.lines[index]) >= longest
        and _is_continued(log, index)
        and _splits_a_token(log, index)
    }
    votes = Counter(map(len, cut))
    is_likely = (width for width in votes if width in _USUAL_WIDTHS or votes[width] > 1)
    return next((w for w in sorted(is_likely) if w == longest or w in _USUAL_WIDTHS), 0)


def _is_continued(log: Log, index: int) -> bool:
    below = log.lines[index + 1]
    if (frame := PYTHON_FRAME.search(log.lines[index])) and frame["function"]:
        return bool(_REST_OF_NAME.fullmatch(below)) and not _starts_a_line(below)
    return not (_starts_a_line(below) or below.startswith("   "))


def _splits_a_token(log: Log, index: int) -> bool:
    """Below a line that merely happens to be full comes a capital, or a log's usual prefix."""
    below = log.lines[index + 1]
    nearby = log.lines[max(index - 3, 0) : index + 5]
    is_prefixed = sum(line.startswith(below[:4]) for line in nearby) > 1
    return below[0].isascii() and not below[0].isupper() and not is_prefixed


def _starts_a_line(line: str) -> bool:
    return bool(_STARTS_A_LINE.match(line) or (ERROR_LINE.match(line) and line[0] != " "))


def _full_lines(log: Log, marked: list[int], width: int) -> dict[int, str]:
    """What joins each cut line to the next. A cut at a space may have lost that space."""
    span = range(max(marked[0] - 1, 0), min(marked[-1] + 20, len(log.lines) - 1))
    return {
        index: "" if length == width and not log.lines[index].endswith(", in") else " "
        for index in span
        if ((length := len(log.lines[index])) == width and _is_continued(log, index))
        or (length == width - 1 and _is_continued(log, index) and _splits_a_token(log, index))
    }


def _word_wraps(log: Log, marked: list[int], cut_frames: list[int]) -> dict[int, str]:
    joints: dict[int, str] = {}
    for index in cut_frames:
        joints |= _frame_joints(log, index)
    if not joints:
        return joints
    errors = [index for index in marked if ERROR_LINE.match(log.lines[index])]
    stack = log.lines[cut_frames[0] : max(errors, default=cut_frames[0]) + _MAX_PIECES]
    width = max((len(line) for line in stack if " " in line.strip()), default=0)
    code = [index + 2 for index in joints if index + 1 not in joints]
    for index in (*errors, *code):
        joints |= _message_joints(log, index, width)
    return joints


def unwrap_below_panels(log: Log) -> Log:
    """rich wraps the message at the width of the panel above it."""
    if not _has_panel(log):
        return log
    joints: dict[int, str] = {}
    for index in log.holding("─╯", "-+"):
        if log.line(index).startswith(("╰──", "+--")) and "Traceback" not in log.lines[index]:
            joints |= _message_joints(log, index + 1, len(log.line(index)))
    return _joined(log, joints)


def _has_panel(log: Log) -> bool:
    return "╰─" in log.text or "- Traceback (most recent call last) -" in log.text


def _message_joints(log: Log, error: int, width: int) -> dict[int, str]:
    """A line was wrapped if the first word below it would not have fitted."""
    joints = {}
    for below in log.below(error, 2 * _MAX_PIECES):
        above, word = log.lines[below - 1], log.line(below).partition(" ")[0]
        is_full = len(above.rstrip()) + len(word) >= width >= _MIN_WIDTH
        if not (is_full or (len(above) > _MIN_WIDTH and above.endswith(" "))) or not _is_continued(
            log, below - 1
        ):
            break
        joints[below - 1] = "" if above.endswith(" ") else " "
    return joints


def _frame_joints(log: Log, index: int) -> dict[int, str]:
    whole, joints = log.lines[index], {}
    for below in log.below(index, _MAX_PIECES):
        joints[below - 1] = "" if whole.count('"') == 1 else " "
        whole += joints[below - 1] + log.lines[below]
        if (frame := PYTHON_FRAME.search(whole)) and frame["function"]:
            is_one_word = " " not in log.line(below) or not whole[frame.end() :].strip()
            return joints if is_one_word and "(" not in whole[frame.end() :] else {}
    return {}


def _joined(log: Log, joints: dict[int, str]) -> Log:
    numbers: list[int] = []
    pieces: list[list[str]] = []
    for index, line in enumerate(log.lines):
        if index - 1 in joints:
            pieces[-1] += [joints[index - 1], line]
        else:
            numbers.append(log.numbers[index])
            pieces.append([line])
    return Log(["".join(line) for line in pieces], numbers)

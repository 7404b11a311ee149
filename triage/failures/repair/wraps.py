"""Lines that a terminal cut at its width, or a mail program at a space."""

import re
from collections import Counter

from triage.failures.log import Log
from triage.failures.syntax import ERROR_LINE, PYTHON_FRAME

_MIN_WIDTH = 40
_USUAL_WIDTHS = (79, 80, 100, 120, 132)
_MAX_PIECES = 4
_WHOLE_FRAME = re.compile(r'File "[^"]{1,400}+", line \d++(?:, in \S| in \S|\s*+$)')
_STARTS_A_LINE = re.compile(r'\s*+(?:File "|Traceback \(|at \S+ ?\(|Caused by: |```|$)')
_STACK_CUES = ('File "', "Error: ", "Exception: ", "\tat ", "  at ")


def unwrap(log: Log) -> Log:
    marked = log.holding(*_STACK_CUES)
    if not marked:
        return log
    cut_frames = [index for index in marked if _is_cut_frame(log, index)]
    cut_frames += [index for index in log.holding("File\n") if log.line(index) == "File"]
    if width := _terminal_width(log, marked, cut_frames):
        return _joined(log, _full_lines(log, marked, width))
    return _joined(log, _word_wraps(log, marked, cut_frames)) if cut_frames else log


def _is_cut_frame(log: Log, index: int) -> bool:
    line = log.lines[index]
    if 'File "' not in line or index + 1 == len(log.lines):
        return False
    if _WHOLE_FRAME.search(line):
        return line[-1].isdigit() and log.lines[index + 1].startswith(", in ")
    return not _starts_a_line(log.lines[index + 1])


def _terminal_width(log: Log, marked: list[int], cut_frames: list[int]) -> int:
    """The length that no line of the stack exceeds, if enough lines end exactly there."""
    width = max(len(log.lines[index]) for index in marked)
    if width < _MIN_WIDTH:
        return 0
    span = range(marked[0], min(marked[-1] + _MAX_PIECES, len(log.lines) - 1))
    cut = {
        log.lines[index]: index
        for index in span
        if len(log.lines[index]) == width and _is_continued(log, index)
    }
    votes = Counter(_splits_a_token(log, index) for index in cut.values())
    if any(len(log.lines[index]) == width for index in cut_frames):
        lengths = {len(log.lines[index]) for index in cut_frames}
        return width if min(lengths) >= width - 1 else 0
    return width if votes[True] >= (1 if width in _USUAL_WIDTHS else 2) else 0


def _is_continued(log: Log, index: int) -> bool:
    below = log.lines[index + 1]
    return not (_starts_a_line(below) or below.startswith("   "))


def _splits_a_token(log: Log, index: int) -> bool:
    """Prose below a line that merely happens to be full starts with a capital."""
    return not log.lines[index + 1][0].isupper() and log.lines[index + 1][0].isascii()


def _starts_a_line(line: str) -> bool:
    return bool(_STARTS_A_LINE.match(line) or (ERROR_LINE.match(line) and line[0] != " "))


def _full_lines(log: Log, marked: list[int], width: int) -> dict[int, str]:
    """What joins each cut line to the next. A cut at a space may have lost that space."""
    span = range(max(marked[0] - 1, 0), min(marked[-1] + 20, len(log.lines) - 1))
    return {
        index: "" if length == width else " "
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
    width = max(len(log.lines[index]) for index in marked if index >= min(joints))
    for error in (index for index in marked if ERROR_LINE.match(log.lines[index])):
        for below in log.below(error, _MAX_PIECES):
            word = log.line(below).partition(" ")[0]
            if len(log.lines[below - 1]) + len(word) < width or not _is_continued(log, below - 1):
                break
            joints[below - 1] = " "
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

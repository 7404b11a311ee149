"""Lines that a mail program or rich broke between two words."""

import re

from triage.failures.log import Log
from triage.failures.messages import is_other_output
from triage.failures.repair.line_ends import (
    MAX_PIECES,
    MIN_WIDTH,
    is_complete,
    is_continued,
    starts_a_line,
)
from triage.failures.syntax import ERROR_TYPE, PYTHON_FRAME

_MAIL_WIDTHS = range(70, 81)
_MAX_LENGTH = 2_000
_BETWEEN_FRAME_WORDS = re.compile(r'(?:File|",|", line|\d,|\d, in)$')
_NAMED_ERROR = re.compile(rf"\s*+(?:{ERROR_TYPE}|\w++(?:\.\w++)++|[A-Z][a-z]++[A-Z]\w++):(?: |$)")
_STANDS_ALONE = re.compile(r"File(?: \S+:\d+,|$)|-{0,6}> \d|[-=]{3}|.*Traceback \(most|\d+ {2}")
_CODE_OR_HEADER = re.compile(r"^ {4}|^-{1,6}> \d|Traceback \(most|\.py in$")
_MID_SENTENCE = re.compile(
    r"[A-Za-z,:]\n[a-z]++[.,:)]*+(?: |$)"
    r"|(?:[,=]| (?:at|to|of|in|by|f?or|with|the|and|not|from|import))\n"
)


def mail_joints(log: Log, marked: list[int], cut_frames: list[int]) -> dict[int, str]:
    """What joins each wrapped line to the next. Nothing, unless some line is surely wrapped."""
    span = range(marked[0], min(marked[-1] + 2 * MAX_PIECES, len(log.lines) - 1))
    stack = log.lines[marked[0] : marked[-1] + 2]
    width = max((len(line.rstrip()) for line in stack if " " in line.strip()), default=0)
    joints: dict[int, str] = {}
    for index in cut_frames:
        joints |= _frame_joints(log, index)
    if width > _MAIL_WIDTHS[-1] and not joints:
        return {}
    width, is_sure, whole = max(width, _MAIL_WIDTHS[0]), bool(joints), ""
    for index in span:
        whole += log.lines[index]
        if index not in joints and _is_full(log, index, width) and _flows_on(whole, log, index):
            joints[index] = "" if whole.endswith(" ") else " "
            is_sure = is_sure or _is_mid_sentence(whole, log.lines[index + 1])
        whole = (whole + joints[index])[-_MAX_LENGTH:] if index in joints else ""
    return joints if is_sure else {}


def message_joints(log: Log, error: int, width: int) -> dict[int, str]:
    joints = {}
    for below in log.below(error, 2 * MAX_PIECES):
        above = log.lines[below - 1]
        is_full = width >= MIN_WIDTH and _is_full(log, below - 1, width)
        keeps_its_space = len(above) > MIN_WIDTH and above.endswith(" ")
        if not ((is_full or keeps_its_space) and is_continued(log, below - 1)):
            break
        joints[below - 1] = "" if above.endswith(" ") else " "
    return joints


def _frame_joints(log: Log, index: int) -> dict[int, str]:
    whole, joints = log.lines[index], {}
    for below in log.below(index, MAX_PIECES):
        if 'File "' in log.lines[below]:
            break
        joints[below - 1] = " " if _BETWEEN_FRAME_WORDS.search(whole[-20:]) else ""
        whole += joints[below - 1] + log.lines[below]
        if (frame := PYTHON_FRAME.search(whole)) and frame["function"]:
            is_one_word = " " not in log.line(below) or not whole[frame.end() :].strip()
            return joints if is_one_word and "(" not in whole[frame.end() :] else {}
    return {}


def _is_full(log: Log, index: int, width: int) -> bool:
    """Whether the first word below would not have fitted."""
    word = log.line(index + 1).partition(" ")[0]
    return len(log.lines[index].rstrip()) + len(word) >= width


def _flows_on(whole: str, log: Log, index: int) -> bool:
    """Whether the line below can be the rest of `whole`, which ends on this line."""
    below = log.lines[index + 1]
    if below[:1].strip() == "" or _STANDS_ALONE.match(below) or is_complete(whole):
        return False
    if _NAMED_ERROR.match(whole):
        return not is_other_output(below, is_announced=False)
    return not (starts_a_line(below) or _NAMED_ERROR.match(below))


def _is_mid_sentence(whole: str, below: str) -> bool:
    """Only a stack's own lines tell. Those of the log around it start and end in any way."""
    is_own = _NAMED_ERROR.match(whole) or _CODE_OR_HEADER.search(whole)
    return bool(is_own and _MID_SENTENCE.search(f"{whole[-20:].rstrip()}\n{below[:30]}"))

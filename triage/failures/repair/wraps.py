"""Lines that a terminal cut at its width, or a mail program at a space."""

import re
from collections import Counter

from triage.failures.log import Log
from triage.failures.repair.line_ends import MAX_PIECES, MIN_WIDTH, is_continued, starts_a_line
from triage.failures.repair.word_wraps import mail_joints, message_joints

_USUAL_WIDTHS = (79, 80, 100, 120, 132)
_WHOLE_FRAME = re.compile(r'File "[^"]{1,400}+"(?: in \w|, line \d++(?:,? in \S|\s*+$))')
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
    "Traceback (",
    "Error:\n",
)


def unwrap(log: Log) -> Log:
    marked = log.holding(*_STACK_CUES)
    if not marked or _has_panel(log):
        return log
    cut_frames = [index for index in marked if _is_cut_frame(log, index)]
    joints = mail_joints(log, marked, cut_frames)
    if width := _terminal_width(log, marked, cut_frames):
        at_width = _full_lines(log, marked, width)
        if len(joints) < len(at_width) * 2:  # a few of a mail's lines end at the very width too
            joints = at_width
    return _joined(log, joints) if joints else log


def _is_cut_frame(log: Log, index: int) -> bool:
    line = log.lines[index]
    if index + 1 == len(log.lines):
        return False
    if 'File "' not in line:
        return line.strip() == "File"
    if _WHOLE_FRAME.search(line):
        return line[-1].isdigit() and log.lines[index + 1].startswith(", in ")
    return not starts_a_line(log.lines[index + 1])


def _terminal_width(log: Log, marked: list[int], cut_frames: list[int]) -> int:
    """The length that no line of the stack exceeds, if enough lines are cut exactly there."""
    longest = max(len(log.lines[index]) for index in marked)
    if longest < MIN_WIDTH:
        return 0
    if longest in (lengths := {len(log.lines[index]) for index in cut_frames}):
        return longest if min(lengths) >= longest - 1 else 0
    span = range(marked[0], min(marked[-1] + MAX_PIECES, len(log.lines) - 1))
    cut = {
        line
        for index in span
        if len(line := log.lines[index]) >= longest
        and is_continued(log, index)
        and _splits_a_token(log, index)
    }
    votes = Counter(map(len, cut))
    is_likely = (width for width in votes if width in _USUAL_WIDTHS or votes[width] > 1)
    return next((w for w in sorted(is_likely) if w == longest or w in _USUAL_WIDTHS), 0)


def _splits_a_token(log: Log, index: int) -> bool:
    """Below a line that merely happens to be full comes a capital, or a log's usual prefix."""
    below = log.lines[index + 1]
    nearby = log.lines[max(index - 3, 0) : index + 5]
    is_prefixed = sum(line.startswith(below[:4]) for line in nearby) > 1
    return below[0].isascii() and not below[0].isupper() and not is_prefixed


def _full_lines(log: Log, marked: list[int], width: int) -> dict[int, str]:
    """What joins each cut line to the next. A cut at a space may have lost that space."""
    span = range(max(marked[0] - 1, 0), min(marked[-1] + 20, len(log.lines) - 1))
    return {
        index: "" if length == width and not log.lines[index].endswith(", in") else " "
        for index in span
        if ((length := len(log.lines[index])) == width and is_continued(log, index))
        or (length == width - 1 and is_continued(log, index) and _splits_a_token(log, index))
    }


def unwrap_below_panels(log: Log) -> Log:
    """rich wraps the message at the width of the panel above it."""
    if not _has_panel(log):
        return log
    joints: dict[int, str] = {}
    for index in log.holding("─╯", "-+"):
        if log.line(index).startswith(("╰──", "+--")) and "Traceback" not in log.lines[index]:
            joints |= message_joints(log, index + 1, len(log.line(index)))
    return _joined(log, joints)


def _has_panel(log: Log) -> bool:
    return "╰─" in log.text or "- Traceback (most recent call last) -" in log.text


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

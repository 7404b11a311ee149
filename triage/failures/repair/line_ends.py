"""Where the lines of a stack really start and end."""

import re

from triage.failures.log import Log
from triage.failures.syntax import ERROR_LINE, PYTHON_FRAME

MIN_WIDTH = 40
MAX_PIECES = 4

_STARTS_A_LINE = re.compile(r'\s*+(?:File "|Traceback \(|at \S+ ?\(|Caused by: |```|$)')
_REST_OF_NAME = re.compile(r"(?!raise$)[\w>]+")
_RULE_OR_HEADER = re.compile(r"(?:[-=*`]{3}|call last\):?)\s*$")


def starts_a_line(line: str) -> bool:
    return bool(_STARTS_A_LINE.match(line) or (ERROR_LINE.match(line) and line[0] != " "))


def is_complete(line: str) -> bool:
    frame = PYTHON_FRAME.search(line)
    return bool(frame and frame["function"]) or bool(_RULE_OR_HEADER.search(line[-50:]))


def is_continued(log: Log, index: int) -> bool:
    below = log.lines[index + 1]
    if (frame := PYTHON_FRAME.search(log.lines[index])) and frame["function"]:
        return bool(_REST_OF_NAME.fullmatch(below)) and not starts_a_line(below)
    return not (starts_a_line(below) or below.startswith("   ") or is_complete(log.lines[index]))

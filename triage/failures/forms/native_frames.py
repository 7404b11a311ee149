"""Native backtraces, as gdb, lldb, sanitizers and c10 print them."""

import re

from triage.failures.log import Log
from triage.failures.model import Frame

_FRAME = re.compile(
    r"(?:\* )?(?:frame )?#(?P<depth>\d{1,5}):? +(?:0x[0-9a-f]+ (?:in )?)?(?:\S{1,200}`)?"
    r"(?P<function>(?:\(anonymous namespace\)|[\w:~?.]|<[^()]{0,200}?>(?=::))++)"
)
_STOPPED = re.compile(r"(?:0x[0-9a-f]+ in )?(?P<function>[\w:~]++) \(.*\) (?:at|from) ")
_SOURCE = re.compile(
    r"(?: at |\) | )(?P<file>[^\s(]\S{0,300}\.\w{1,4}):(?P<line>\d{1,9})(?::\d+)?$"
)
_LIBRARY = re.compile(r" (?:from|in) (?P<file>/[^\s)]+)\)?$")
_ABORTING = re.compile(
    r"_*(?:GI_+)?(?:raise|abort|pthread_kill\w*|assert_fail\w*|libc_message|cxa_\w*throw)$"
    r"|std::terminate|__cxxabiv1|__gnu_cxx::__verbose|c10::Error::Error|\?\?"
)
_MAX_PREAMBLE = 15
_MAX_GAP = 4
_MAX_LINES = 200


def read_backtrace(log: Log, index: int) -> tuple[list[Frame], int]:
    """The backtrace shortly below this line, outermost first, and the index of its last line."""
    frames: list[Frame] = []
    last, depth = index, -1
    for below in log.below(index, _MAX_LINES if "#0" in log.text else 0):
        line = log.line(below)
        if (at := _FRAME.match(line)) and int(at["depth"]) >= depth:
            if int(at["depth"]) > depth and not _ABORTING.match(at["function"]):
                frames.append(_frame(at["function"], line[-400:]))
            last, depth = below, int(at["depth"])
        elif at or below - last > (_MAX_GAP if depth >= 0 else _MAX_PREAMBLE):
            break
    return frames[::-1], last


def read_stop_location(log: Log, index: int) -> list[Frame]:
    """Where gdb says that it stopped, for when nobody asked it for a backtrace."""
    lines = (log.line(below)[-400:] for below in log.below(index, 2))
    return [_frame(at["function"], line) for line in lines if (at := _STOPPED.match(line))]


def _frame(function: str, line: str) -> Frame:
    if source := _SOURCE.search(line):
        return Frame(source["file"], function, int(source["line"]))
    library = _LIBRARY.search(line)
    return Frame(library["file"] if library else "", function)

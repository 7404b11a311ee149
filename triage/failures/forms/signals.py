"""Processes that a signal ended, as shells, launchers, kernels and debuggers report it."""

import re
from collections.abc import Iterator

from triage.failures.forms.native_frames import read_backtrace, read_stop_location
from triage.failures.forms.python_frames import python_frame
from triage.failures.log import Evidence, Form, Log, Sighting
from triage.failures.model import Frame
from triage.failures.syntax import PYTHON_FRAME

# By Linux's numbers, with the words that shells use for each.
_SIGNALS = {
    4: ("SIGILL", "Illegal instruction"),
    6: ("SIGABRT", "Aborted"),
    7: ("SIGBUS", "Bus error"),
    8: ("SIGFPE", "Floating point exception"),
    9: ("SIGKILL", "Killed"),
    11: ("SIGSEGV", "Segmentation fault"),
    15: ("SIGTERM", "Terminated"),
}
DESCRIPTIONS = dict(_SIGNALS.values())
_NAMES = {
    spelling.lower(): name
    for number, (name, words) in _SIGNALS.items()
    for spelling in (name, name[3:], words, str(number), f"-{number}", str(128 + number))
} | {
    **dict.fromkeys(("access violation", "0xc0000005", "-1073741819", "3221225477"), "SIGSEGV"),
    **dict.fromkeys(("segfault", "exc_bad_access"), "SIGSEGV"),
    "abort trap": "SIGABRT",
    "illegal hardware instruction": "SIGILL",
    "floating-point exception": "SIGFPE",
}
_WORDS = "|".join([*DESCRIPTIONS.values(), "Abort trap", "Floating-point exception"])
_ZSH_WORDS = "killed|segmentation fault|bus error|illegal hardware instruction"
_REPORTS = [
    re.compile(pattern)
    for pattern in (
        rf"(?:Fatal Python error|Windows fatal exception): ({_WORDS}|access violation)",
        rf"(?:^`*|[\]:] *+\d++ ++|\]|: )({_WORDS})(?:: \d+)?(?:`*$| *\(core dumped\)| {{2}}| py)",
        rf"({_WORDS}) \(core dumped\)",
        rf"(?:zsh: |\] +\d+ )({_ZSH_WORDS})",
        r"(?:[Rr]eceived|[Cc]aught|terminated (?:with|by)|[Kk]illed (?:by|with)|exited (?:on|with)"
        rf"|died with|interrupted by|[Ff]atal|stop reason =) (?:fatal )?signal:?"
        rf" (SIG[A-Z]+|\d+|{_WORDS})",
        r"Signal \d+ \((SIG[A-Z]+)\) received|(?:was sent|Signal) (SIG[A-Z]+)(?:!| \()",
        r"(?:<Signals\.|\*\*\* |\(signal: \d+, |^# +|are \{)(SIG[A-Z]+)(?:: | ?\(| received)",
        r"(?i:exit ?(?:code|status)|exited with(?: exit)?(?: code| status)?|return ?code"
        r"|non-zero code)[ :=(]{1,6}(-\d+|1[34]\d|0x[Cc]0000005|3221225477)\b",
        r"code=(?:killed|dumped), status=\d+/([A-Z]+)",
        r"\]: (segfault) at |stop reason = (EXC_BAD_ACCESS)",
        r"(Killed) signal terminated program|: signal: (killed)",
    )
]
_OUT_OF_MEMORY = re.compile(
    r"[Oo]ut of memory: Kill|oom[-_]kill(?:er| event|:)|(?:Reason|reason|Status): +OOMKilled"
    r"|OOMKilled\"?: true|\d/\d +OOMKilled"
)
_QUOTED = re.compile(
    r"\b(?:(?ai:segmentation fault|segfault|illegal instruction|bus error)|SIG(?:SEGV|ILL|BUS))\b"
)
# Most cues leave out the first letter, whose case varies.
_CUES = (
    "Killed", "killed", "egmentation f", "egmentation F", "egfault", "SIG", "Abort", "us error",
    "llegal ", "point exception", " signal", "Signal ", "xit code", "xit Code", "xitcode",
    "xited with", "xit status", "eturn code", "zero code", "oom-kill", "oom_kill",
    "access violation", "EXC_BAD",
)  # fmt: skip
_MAX_TITLE_LENGTH = 200
_MAX_DUMP = 400


def _read(log: Log) -> Iterator[Sighting]:
    done = -1
    for index in log.holding(*_CUES):
        line = log.line(index)[-500:]
        if index > done and (name := signal_in(line)):
            is_python = "Fatal Python" in line or "Windows fatal" in line
            frames, done = (_faulthandler_stack if is_python else read_backtrace)(log, index)
            frames = frames or read_stop_location(log, index)
            language = "python" if is_python else "native"
            message = line.strip("`") if _OUT_OF_MEMORY.search(line) else DESCRIPTIONS[name]
            yield Sighting(language, name, message, index, index, done, frames)
    if done < 0 and len(log.lines) == 1 and len(log.text) < _MAX_TITLE_LENGTH:
        yield from _quoted_in_title(log.text)


def signal_in(line: str) -> str | None:
    """The name of the signal that this line reports, if it reports one."""
    for report in filter(None, (pattern.search(line) for pattern in _REPORTS)):
        if name := _NAMES.get(report[report.lastindex or 0].lower()):
            return name
    return "SIGKILL" if _OUT_OF_MEMORY.search(line) else None


def _quoted_in_title(title: str) -> Iterator[Sighting]:
    if quoted := _QUOTED.search(title):
        name = _NAMES[quoted[0].casefold()]
        yield Sighting("native", name, DESCRIPTIONS[name], 0, 0, 0, [], Evidence.MENTION)


def _faulthandler_stack(log: Log, index: int) -> tuple[list[Frame], int]:
    """Every thread is dumped, innermost frame first; the current one crashed."""
    below = log.below(index, _MAX_DUMP)
    headers = [near for near in below if "most recent call first" in log.lines[near]]
    current = [near for near in headers if "Current thread" in log.lines[near]]
    frames, last = [], (current or headers or [index])[0]
    last += log.line(last + 1) == "Garbage-collecting"
    while at := PYTHON_FRAME.match(log.line(last + 1)):
        frames.append(python_frame(at["file"], at["function"], at["line"]))
        last += 1
    return frames[::-1], last


FORM = Form(_CUES, _read)

"""Python tracebacks: frames are gathered until the line that names the exception."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from triage.failures.forms.python_frames import read_frame
from triage.failures.forms.rich_panels import BORDERS, read_panel
from triage.failures.log import Evidence, Form, Log, Sighting
from triage.failures.messages import read_message
from triage.failures.model import Frame
from triage.failures.syntax import CAUSE_LINK, CONTEXT_LINK, DOTTED_NAME, ERROR_TYPE, TRACEBACK

UNKNOWN_TYPE = "Traceback"
"""The type of a traceback that was cut off before it named one."""

_MAX_GAP = 25
_STARTS = ("recent call last", "innermost last", ", line ", ".py in ", "> in ", ", in ", ".py:",
           "Cell In", '.py" in ', "❱", CAUSE_LINK, CONTEXT_LINK)  # fmt: skip
_HEADER = re.compile(r"Traceback ?\((?:most recent call|innermost) last\)|^Traceback:$")
_NOTEBOOK_TYPE = re.compile(rf"({DOTTED_NAME}(?:\(\w+\))?)\s*+$", re.ASCII)
_DECORATION = r"(?:\(\w+\))?(?: \(see above for traceback\))?"
_ERROR = re.compile(rf"({ERROR_TYPE}){_DECORATION}(?: ?:(?!:)(.*)|[\s`*\"]*+$)", re.ASCII)
_WORDED_ERROR = re.compile(r"(?:[A-Za-z]+ ){1,3}(?:error|exception): (.+)")
_ANY_CLASS = re.compile(rf"[`*]*+({DOTTED_NAME}){_DECORATION}(?::(?: (.*)|$)|`*+$)", re.ASCII)
_NOT_A_CLASS = re.compile(
    r"[A-Z]+|[a-z_\d]+|Warning|Note|Node|Epoch|Thanks|Environment|Hint|Output|Usage|Version|Killed"
    r"|Message|File"
)
_CLASS_CASE = re.compile(r"_?[A-Z][A-Z\d]*+[a-z]|[\w.]+\.(?:_?[A-Z]|\w*(?:error|timeout)$)")
_COMPOUND = re.compile(r"\.|[a-z][A-Z][a-z]")
_RAISE = re.compile(rf"raise ({DOTTED_NAME})(?:\(\s*f?[\"']([^\"']*+))?")
_FILLER = re.compile(r"[\s^~.│└|)\]}]*+$|\[Previous line|\.\.\.<|╰|\d+ frames$|\[\.\.\. skipping")
_ANNOTATION = ("│", "└")  # loguru prints the values of variables below the code
_DEFINITION_STACK = ("defined at", "Original stack trace", "Call stack:", "created at")
_LINK = re.compile(r"(was the direct cause)|During handling of the above")
_IGNORED = re.compile(
    r"Exception ignored|Error in atexit|Error in sys\.excepthook|--- Logging error"
)
_SURVIVED = re.compile(r"\bWARN(?:ING)?\b|\b[Rr]etrying\b|\b[Ff]alling back\b")
_DJANGO_TYPE = re.compile(r"Exception Type:\s*+(\w+)")
_GRAPH_MESSAGE = re.compile(r"Node: '|\[\[\{\{node ")


@dataclass(slots=True)
class _Traceback:
    first: int
    last: int
    has_header: bool = False
    announced_type: str = ""
    frames: list[Frame] = field(default_factory=list)
    gap: int = 0


class _Reader:
    def __init__(self, log: Log) -> None:
        self.log = log
        self.found: list[Sighting] = []
        self.open: _Traceback | None = None

    def read(self) -> Iterator[Sighting]:
        index = 0
        for start in self.log.holding(*_STARTS):
            if start >= index:
                index = self._step(start) + 1
                while self.open and index < len(self.log.lines):
                    index = self._step(index) + 1
        self._close_cut_off()
        return iter(self.found)

    def _step(self, index: int) -> int:
        """Reads what starts on this line, and returns the index of its last line."""
        line = self.log.line(index)
        if not line:
            return index
        if "Traceback" in line and (header := _HEADER.search(line)):
            self._start(index, line, header)
            return index
        if line.startswith(BORDERS) and line.endswith(BORDERS) and len(line) > 20:
            return self._add(index, *read_panel(self.log, index))
        if frame := read_frame(self.log, index):
            return self._add(index, [frame[0]], frame[1])
        if self.open:
            return self._read_ending(self.open, index, line)
        if line.startswith((CAUSE_LINK, CONTEXT_LINK)):
            self._read_frameless_link(index)
        return index

    def _read_frameless_link(self, link: int) -> None:
        """An exception raised in C starts its chain without a traceback."""
        at = link - 1 if self.log.line(link - 1) else link - 2
        is_unread = not self.found or self.found[-1].last < at
        if is_unread and (error := _ERROR.match(self.log.line(at))):
            self.found.append(Sighting("python", error[1], (error[2] or "").strip(), at, at, at))

    def _start(self, index: int, line: str, header: re.Match[str]) -> None:
        self._close_cut_off()
        self.open = _Traceback(index, index, has_header=True)
        before = line[: header.start()]
        if (named := _NOTEBOOK_TYPE.search(before[-200:])) and line[header.end() :][:1] != ":":
            is_class = before.endswith("  ") or _CLASS_CASE.match(named[1])
            self.open.announced_type = named[1].partition("(")[0] if is_class else ""

    def _add(self, index: int, frames: list[Frame], last: int) -> int:
        if frames:
            self.open = self.open or _Traceback(index, last)
            self.open.frames += frames
            self.open.last, self.open.gap = last, 0
        return last

    def _read_ending(self, traceback: _Traceback, index: int, line: str) -> int:
        if line.startswith(_ANNOTATION):
            return index
        if django := _DJANGO_TYPE.match(line):
            value = self.log.line(index + 1).partition("Exception Value:")[2]
            return self._close(traceback, min(index + 1, len(self.log.lines) - 1), django[1], value)
        if error := self._error(traceback, index, line):
            return self._close(traceback, index, error[1], error[2] or "")
        if traceback.has_header and traceback.gap < 2 and (worded := _WORDED_ERROR.match(line)):
            return self._close(traceback, index, "error", worded[1])
        is_more_code = self.log.indent(index) >= self.log.indent(traceback.last) > 0
        if not _FILLER.match(line) and not (is_more_code and index - traceback.last < _MAX_GAP):
            traceback.gap += 1
        if traceback.gap > _MAX_GAP or line.startswith((CAUSE_LINK, CONTEXT_LINK)):
            self._close_cut_off()
        return index

    def _error(self, traceback: _Traceback, index: int, line: str) -> re.Match[str] | None:
        if named := _ANY_CLASS.match(line):
            name = named[1]
            if name == traceback.announced_type or _ERROR.match(line):
                return named
            is_next = traceback.gap == 0 and bool(traceback.frames)
            is_outdented = self.log.indent(index) < self.log.indent(traceback.last)
            if is_next and name == "error":
                return named
            if is_next and not _NOT_A_CLASS.fullmatch(name):
                return named if _CLASS_CASE.match(name) or (is_outdented and named[2]) else None
            if named[2] and _CLASS_CASE.match(name) and _COMPOUND.search(name):
                return named
        error = _ERROR.search(line)
        if (
            not error
            or line.startswith(("raise ", "except "))
            or (line[0].isdigit() and not error[2])
        ):
            return None
        return error if error[2] or line.lstrip("`*").startswith(error[1]) else None

    def _close(self, traceback: _Traceback, index: int, type_: str, first_line: str) -> int:
        has_colon = bool(first_line) or self.log.line(index).endswith(":")
        message, last = read_message(self.log, index, first_line) if has_colon else ("", index)
        is_carrier = has_colon and self.log.line(index + 1).startswith(TRACEBACK)
        if is_carrier and not message.strip("'\""):
            message = TRACEBACK
        if message.startswith("Graph execution error"):
            message, last = _graph_message(self.log, index) or (message, last)
        self._record(traceback, Sighting("python", type_, message, traceback.first, index, last))
        return last

    def _close_cut_off(self) -> None:
        """A traceback without its last line still tells where it failed, and often how."""
        traceback, self.open = self.open, None
        if not traceback or not (traceback.frames or traceback.announced_type):
            return
        raised = _RAISE.match(traceback.frames[-1].code) if traceback.frames else None
        raised = raised if raised and _CLASS_CASE.match(raised[1]) else None
        if traceback.has_header or (raised and not self._is_definition(traceback)):
            type_ = traceback.announced_type or (raised[1] if raised else UNKNOWN_TYPE)
            message = (raised and raised[2]) or ""
            first, last = traceback.first, traceback.last
            self._record(traceback, Sighting("python", type_, message, first, last, last))
            self.found[-1].evidence = Evidence.MENTION

    def _record(self, traceback: _Traceback, sighting: Sighting) -> None:
        self.open = None
        if not self._is_definition(traceback):
            sighting.frames = traceback.frames
        above = self._lines_above(traceback)
        if self.found and (link := _LINK.search(above)):
            sighting.handling, sighting.is_deliberate = self.found[-1], bool(link[1])
        elif _IGNORED.search(above):
            sighting.kind = "fallout"
        elif _SURVIVED.search(above[above.rfind("\n") + 1 :]) or not sighting.frames:
            sighting.evidence = Evidence.ERROR_LINE
        self.found.append(sighting)

    def _lines_above(self, traceback: _Traceback) -> str:
        """The two nearest lines of text above a traceback, back to the previous one."""
        start = max(traceback.first - 6, self.found[-1].at + 1 if self.found else 0)
        lines = [self.log.line(index)[:300] for index in range(start, traceback.first)]
        return "\n".join([line for line in lines if line.strip("-`")][-2:])

    def _is_definition(self, traceback: _Traceback) -> bool:
        """Some libraries also print where an object was made, which is not where it failed."""
        above = self.log.line(traceback.first - 1)
        return not traceback.has_header and any(cue in above for cue in _DEFINITION_STACK)


def _graph_message(log: Log, index: int) -> tuple[str, int] | None:
    """A graph error gives its message below the stack that defined the failing node."""
    for below in log.below(index, 600):
        if marker := _GRAPH_MESSAGE.match(log.line(below)):
            at = below + 1 if marker[0].startswith("Node") else below - 1
            return read_message(log, at, log.line(at)) if log.line(at) else None
        if TRACEBACK in log.lines[below]:
            break
    return None


FORM = Form(("Traceback", 'File "', "Error", "Exception"), lambda log: _Reader(log).read())

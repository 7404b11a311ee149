"""Compilers, linkers, CMake and package installers."""

import re
from collections.abc import Iterator

from triage.failures.log import Form, Log, Sighting
from triage.failures.messages import read_message, without_prose
from triage.failures.model import Frame

_SOURCE_LANGUAGES = {"java": "java", "kt": "java", "cs": "csharp", "ts": "javascript",
                     "tsx": "javascript", "go": "go", "rs": "rust", "py": "python"}  # fmt: skip
_FILE = r"(?<![^\s>`'\"\]])(?P<file>(?:[A-Za-z]:)?[^\s:(`]{1,300}+)"
_COMPILER = re.compile(
    rf"{_FILE}(?::|\()(?P<line>\d{{1,9}})(?:[:,]\d+)?\)? ?(?::| -) (?:fatal |catastrophic )?error"
    r"(?:: | (?=[A-Z]{1,4}\d+ ?: ))(?P<message>.+?)(?: \[[^\]]+proj\])?$"
)
_GO_COMPILER = re.compile(r"(?P<file>\S+\.go):(?P<line>\d{1,9}):\d+: (?P<message>.+)")
_RUSTC = re.compile(r"error(?:\[E\d+\])?: (.+)")
_RUSTC_LOCATION = re.compile(r"--> (?P<file>\S+\.rs):(?P<line>\d{1,9})")
_CMAKE = re.compile(
    r"CMake Error(?: (?:at|in) (?P<file>.+?)(?::(?P<line>\d{1,9}) \((?P<call>\w+)\))?)?"
    r":(?= |$)(?P<message>.*)"
)
_MAX_CMAKE_LINES = 8

# A cue, the language, the type, and a pattern whose first group is the message.
_ONE_LINERS = [
    (cue, language, type_, re.compile(pattern))
    for cue, language, type_, pattern in (
        ("undefined reference to", "native", "LinkError", r"(undefined reference to [`'].+')"),
        ("multiple definition of", "native", "LinkError", r"(multiple definition of `[^']+')"),
        ("cannot find -l", "native", "LinkError", r"(cannot find -l[\w+.-]+)"),
        ("library not found for", "native", "LinkError", r"(library not found for -l\S+)"),
        ("error: undefined symbol", "native", "LinkError", r"ld\S*: error: (undefined symbol.+)"),
        ("Undefined symbols for", "native", "LinkError", r"(Undefined symbols for \w+ \w+:)"),
        ("error LNK", "native", "LinkError", r"error (LNK\d+: .+?)(?: referenced in | \[[A-Z]:|$)"),
        ("error while loading", "native", "LinkError", r"(error while loading shared libraries.+)"),
        ("lookup error:", "native", "LinkError", r"symbol lookup error: .*(undefined symbol: \S+)"),
        (
            "fatal error:",
            "native",
            "CompileError",
            r"fatal error: (\S+: No such file or directory)",
        ),
        (
            "satisfies the req",
            "python",
            "ResolutionError",
            r"(Could not find a version that satisfies the requirement [^\s`]+)",
        ),
        (
            "No matching dist",
            "python",
            "ResolutionError",
            r"(No matching distribution found for [^\s`]+)",
        ),
        (
            "conflicting dep",
            "python",
            "ResolutionError",
            r"(Cannot install .+ conflicting dependencies)",
        ),
        (
            "requires a different",
            "python",
            "ResolutionError",
            r"(Package \S+ requires a different .+)",
        ),
        ("No solution found", "python", "ResolutionError", r"(No solution found when resolving.+)"),
        ("ERESOLVE", "javascript", "ResolutionError", r"(ERESOLVE (?:unable to|could not) .+)"),
    )
]
_COMPILER_CUES = ("error:", ": error ", "- error ", "fatal error ", "error[E", ".go:")


def _read(log: Log) -> Iterator[Sighting]:
    compiled = set()
    for index in log.holding(*_COMPILER_CUES):
        if sighting := _compile_error(log, index):
            compiled.add(index)
            yield sighting
    for index in log.holding("CMake Error"):
        if error := _CMAKE.search(log.lines[index]):
            yield _cmake_error(log, index, error)
    for cue, language, type_, pattern in _ONE_LINERS:
        for index in log.holding(cue):
            if index not in compiled and (error := pattern.search(log.line(index))):
                message, last = error[1], index
                if message.endswith(":"):
                    message, last = read_message(log, index, message)
                yield Sighting(language, type_, message, index, index, last)


def _compile_error(log: Log, index: int) -> Sighting | None:
    line = log.line(index)
    if at := _COMPILER.search(line) or _GO_COMPILER.match(line):
        message = without_prose(at["message"])
        if "Error: " in line[: at.start()] or ".error: " in line[: at.start()]:
            return None  # an exception that quotes a location
    elif (error := _RUSTC.search(line)) and (at := _RUSTC_LOCATION.search(log.line(index + 1))):
        message = error[1]
    else:
        return None
    language = _SOURCE_LANGUAGES.get(at["file"].rpartition(".")[2], "native")
    frames = [Frame(at["file"], "", int(at["line"]))]
    return Sighting(language, "CompileError", message, index, index, index, frames)


def _cmake_error(log: Log, index: int, error: re.Match[str]) -> Sighting:
    """CMake wraps its message to the terminal, so the first paragraph is joined again."""
    words, last = error["message"].split(), index
    for below in log.below(index, 0 if words else _MAX_CMAKE_LINES):
        line = log.line(below)
        is_finished = bool(words) and not line and words[-1].endswith((".", "!"))
        if is_finished or line.startswith(("Call Stack", "-- ", "```", "CMake ")):
            break
        if last < below - 1 and line and not log.indent(below):
            break
        if not line:
            continue
        words, last = words + line.split(), below
    number = int(error["line"]) if error["line"] else None
    frames = [Frame(error["file"], error["call"] or "", number)] if error["file"] else []
    return Sighting("cmake", "CMakeError", " ".join(words), index, index, last, frames)


FORM = Form((*_COMPILER_CUES, "CMake Error", *(cue for cue, *_ in _ONE_LINERS)), _read)

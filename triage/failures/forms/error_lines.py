"""An error without a stack: alone on its line, after a log prefix, or quoted in a sentence."""

import re
from collections.abc import Iterator

from triage.failures.log import Evidence, Form, Log, Sighting
from triage.failures.messages import read_message, without_prose
from triage.failures.syntax import DOTTED_NAME, ERROR_TYPE

_CUES = ("Error", "Exception", "error:", "ERROR:", "rror :", "DoesNotExist", "fatal:")
_MESSAGE_START = (
    r"['\"]\w|\[(?:Errno|WinError) |No module |[Cc]an(?:not|'t) \w|(?:module|name) '|CUDA |DLL "
    r"|(?:list|tuple|string) ind|Expected |Unknown "
)
_TYPED = re.compile(
    rf"(?P<type>{ERROR_TYPE}|(?=[a-z_]\w++\.\w++\.[\w.]*?[A-Z][a-z]){DOTTED_NAME}(?=: \S+ \S+ ))"
    r"(?: \(see above for traceback\)| \[\w+\]|\(\w+Error\))?"
    rf"(?:`? ?[:：](?!:)| -+ | (?={_MESSAGE_START})|\((?=['\"]\w+ )|(?P<bare>`*$))",
    re.ASCII,
)
_UNTYPED = re.compile(
    r"(?<![\w-])(?P<type>[Ee]rror|ERROR|Exception|fatal) ?: +(?=\S+ \S+ \S|\w+-\w+-\w+$)"
)
_SOURCE_CODE = re.compile(
    r"(?:^[\s+\d>-]*+(?:#(?![# ]*+$)|//|\* @|except\b|catch\b|class |def |case |if |elif |import )"
    r"|\b(?:raises?|throws?|new|except|expect\w*|assert\w*|print|match)\b[ (=:]*+f?[\"']?$"
    r"|\b(?:print|log\w*\.\w+|printf|raise \w+|except) ?\(.*|(?:= ?|\w\()f?[\"'`]$|-> $)"
)
WARNING = re.compile(r"Warning\b|\bWARN(?:ING)?\b|\bwarning:|: [WI] |^[WI]\d{4} |\[W[: ]")
_DOCUMENTED = re.compile(r"(?:Raises?|Throws|Exceptions):?$")
_SETTING = re.compile(
    r"[-+]?[\d.e%]++(?:,?$|[-,| ]++\w+ ?[:=] ?-?\d)"
    r"|(?:true|false|True|False|null|None|\w+ = .*|[{\[|>]),?$"
)
_LOG_PREFIX = re.compile(r"[\W\d]*+$|.*(?:[:\]|)]|Uncaught|ERROR|\" ) ?\s*+$")
_SPEAKS_ALONE = ("MemoryError", "AssertionError", "NotImplementedError", "RecursionError")
_NO_COMMAND = re.compile(r"(?<=: )[\w./+-]++: command not found")
_NOT_FATAL = re.compile(r"pip's dependency resolver|After October 2020|\S+ \S+ has requirement ")
_CLOSERS = {"`": "`", '"': '"', "'": "'", "(": ")", "[": "]", "“": "”"}
_LANGUAGES = [
    ("java", re.compile(r"(?:javax?|org|com|android|kotlin|scala|ai)\.")),
    ("csharp", re.compile(r"(?:System|Microsoft)\.")),
    (
        "javascript",
        re.compile(
            r"ReferenceError|\w*: (?:Cannot read prop|Cannot find module|.* is not a function)"
        ),
    ),
]


def _read(log: Log) -> Iterator[Sighting]:
    for index in log.holding(": command not found"):
        if missing := _NO_COMMAND.search(log.lines[index]):
            span = index, index, index
            yield Sighting("shell", "CommandNotFound", missing[0], *span, [], Evidence.COMPLAINT)
    done = -1
    for index in log.holding(*_CUES, "_state."):
        if index > done and (sighting := _typed(log, index) or _untyped(log, index)):
            done = sighting.last
            yield sighting


def _typed(log: Log, index: int) -> Sighting | None:
    line = log.line(index)
    errors = (e for e in _TYPED.finditer(line) if e["type"] not in ("Error", "Exception"))
    if not (error := next(errors, None)):
        return _plain_exception(log, index, line)
    before, rest = line[: error.start()], line[error.end() :].strip()
    if error["bare"] is not None:
        if before.strip("`") or not error["type"].endswith(_SPEAKS_ALONE):
            return None
        return Sighting("python", error["type"], "", index, index, index, [], Evidence.MENTION)
    is_setting = _SETTING.match(rest) and not error["type"].endswith(("KeyError", "OSError"))
    if is_setting or _is_not_an_error(log, index, before):
        return None
    return _sighting(log, index, error, Evidence.ERROR_LINE)


def _plain_exception(log: Log, index: int, line: str) -> Sighting | None:
    error = _UNTYPED.match(line.lstrip("`"))
    if error and error["type"] == "Exception" and not _is_not_an_error(log, index, ""):
        return _sighting(log, index, error, Evidence.ERROR_LINE)
    return None


def _untyped(log: Log, index: int) -> Sighting | None:
    """`error: ...` from any tool. In a sentence, "this error: ..." is only talk."""
    line = log.line(index)
    error = _UNTYPED.search(line)
    if not error or _is_not_an_error(log, index, before := line[: error.start()]):
        return None
    if _NOT_FATAL.match(line, error.end()):
        return None
    if not _LOG_PREFIX.match(before) and not before.endswith(("`", '"', "Fatal ", "FATAL ")):
        return None
    sighting = _sighting(log, index, error, Evidence.COMPLAINT)
    if sighting:
        sighting.language, sighting.type = "unknown", "error"
    return sighting


def _is_not_an_error(log: Log, index: int, before: str) -> bool:
    if _SOURCE_CODE.search(before[-200:]) and not before.startswith(("##", "# ")):
        return True
    if WARNING.search(before) or (before.startswith("# ") and log.indent(index)):
        return True
    for above in range(index - 1, max(index - 8, -1), -1):
        if _DOCUMENTED.match(line := log.line(above)):
            return log.indent(above) > 0 or log.indent(index) > 0
        if not line:
            break
    return False


def _sighting(log: Log, index: int, error: re.Match[str], evidence: Evidence) -> Sighting | None:
    before, rest = error.string[: error.start()], error.string[error.end() :]
    is_in_code = before.count("`") % 2 and not error[0].count("`")
    closer = "`" if is_in_code else _CLOSERS.get(before[-1:], "")
    if error[0].endswith("("):
        closer, rest = rest[0], rest[1:]
    if closer and (end := rest.find(closer) if closer in '`"' else rest.rfind(closer)) > 0:
        message, last = without_prose(rest[:end]), index
    elif not rest.strip() and before.strip("` "):
        return None
    else:
        message, last = read_message(log, index, rest)
    if not message.strip("'\""):
        return None
    if not _LOG_PREFIX.match(before):
        evidence = Evidence.MENTION if evidence is Evidence.COMPLAINT else Evidence.COMPLAINT
    printed = f"{error['type']}: {message[:200]}"
    language = next((name for name, hint in _LANGUAGES if hint.match(printed)), "python")
    return Sighting(language, error["type"], message, index, index, last, [], evidence)


FORM = Form((*_CUES, ": command not found"), _read)

"""Line breaks that were escaped or lost."""

import json
import re

from triage.failures.log import Log
from triage.failures.syntax import (
    AT_FRAME,
    CAUSE_LINK,
    CONTEXT_LINK,
    DOTTED_NAME,
    ERROR_LINE,
    ERROR_TYPE,
    PYTHON_FRAME,
    TRACEBACK,
)

_MAX_PIECES = 400
_ESCAPED_STACK = re.compile(r"\\n(?:\s|\\t)*+(?:File \\*[\"']|at |goroutine |Traceback )")
_ESCAPE = re.compile(r"""\\{1,2}(?:r\\{1,2})?n|\\[t"'\\]|\\n?['"], ['"]""")
_UNESCAPED = {"\\t": "\t", '\\"': '"', "\\'": "'", "\\\\": "\\"}
_LIST_SEAM = re.compile(r"""(?<=\\n)['"], ['"]""")
_STRING_END = re.compile(r"""(?<!\\)"(?:, ?"\w+":|\}| \w+=|$).*""")
_HTML_BREAK = re.compile(r"<br ?/?>|#012")

_LANDMARK = re.compile(
    rf"(?P<frame>{PYTHON_FRAME.pattern})|(?:Original )?{re.escape(TRACEBACK)}:"
    rf"|{CAUSE_LINK}:|{CONTEXT_LINK}:"
)
_ERROR_AFTER_CODE = re.compile(
    rf"(?<!raise )(?<!except )(?<![\"'(\[])(?:{ERROR_TYPE}(?::|\s*+$|(?= [A-Z]))"
    rf"|(?=\w++\.[\w.]*?(?:[A-Z]|error:)){DOTTED_NAME}: )",
    re.ASCII,
)
_NOTEBOOK_LANDMARK = re.compile(
    r"(?<=\s)(?=-{1,6}> \d|<ipython-input|Cell In ?\[|File [^\s\"]{1,300}:\d+, in "
    r"|(?<!File )[~/A-Z]\S{1,300}\.py in \w)"
)
_PADDING = re.compile(r"(?<=[^\s\d]) {8,}+(?!Traceback)|(?<=\d) {30,}+")
_GLUED_CUES = ("Exception ", " Set the env", "(core dumped)", " goroutine ", ":in ")
_GLUED = re.compile(
    r"(?<=\S)(?<!\d:) (?=Exception (?:ignored (?:in|on)|Type:|Value:)"
    r"|Set the environment variable HYDRA"
    r"|(?:Aborted|Segmentation fault) \(core dumped\)|goroutine \d+ \[|\[signal SIG"
    r"|\S{1,300}\.go:\d+ \+0x|from \S{1,300}:\d+:in )"
    r"|(?<=\[running\]:) |(?:(?<=\+0x\w\w)|(?<=\+0x\w\w\w)) (?!fp=)"
)
_BETWEEN_AT_FRAMES = r"Caused by: |Suppressed: |\.\.\. \d+ (?:more|common)|--- End of "
_BEFORE_AT_FRAME = re.compile(rf"(?<=\s)(?={AT_FRAME.pattern}|{_BETWEEN_AT_FRAMES})")
_AT_LOCATION = re.compile(
    r"\.(?:java|scala|kt):\d+\)|\.[cm]?[jt]s:\d+:\d+|\.cs:line \d"
    r"|\sat [A-Z]\w*+(?:\.++[\w`<>]++){2,20}+\((?:\)|[A-Z][\w`\[\]&]*+ \w)"
)


def unescape_breaks(log: Log) -> Log:
    """Opens up stacks that were printed inside JSON, a repr, HTML or a syslog record."""
    if '{"' in log.text:
        log = _open_json_records(log)
    log = log.split(log.holding("\\n"), _unescaped)
    return log.split(log.holding("<br", "#012 "), lambda line: _HTML_BREAK.sub("\n", line))


def _open_json_records(log: Log) -> Log:
    opened = {index: _json_text(log.lines[index]) for index in log.holding('{"')}
    lines = [opened.get(index, line) for index, line in enumerate(log.lines)]
    return Log(lines, log.numbers).split(opened, str)


def _json_text(line: str) -> str:
    """The texts of a JSON record that hold words, one below the other."""
    texts: list[str] = []

    def collect(pairs: list[tuple[str, object]]) -> None:
        texts_before = len(texts)
        for _, value in pairs:
            values = value if isinstance(value, list) else [value]
            texts.extend(text for text in values if isinstance(text, str) and _has_words(text))
        if error := _error_in_fields(pairs):
            own = [text for text in texts[texts_before:] if not error.endswith(text)]
            texts[texts_before:] = own if any(error in text for text in own) else [*own, error]

    start = line.find('{"')
    if "Error" in line[:start] or "Exception" in line[:start]:
        return line
    try:
        json.loads(line[start:].rstrip(", "), object_pairs_hook=collect)
    except (ValueError, RecursionError):
        return line
    return "\n".join(piece for text in texts for piece in text.splitlines()[:_MAX_PIECES])


def _error_in_fields(pairs: list[tuple[str, object]]) -> str:
    """The error line of a record that keeps the type and the message in fields of their own."""
    fields = [(key.lower(), value) for key, value in pairs if isinstance(value, str)]
    types = [value for key, value in fields if key.endswith("type") and ERROR_LINE.fullmatch(value)]
    messages = [value for key, value in fields if key.endswith(("message", "value"))]
    return f"{types[0]}: {messages[0]}" if types and messages else ""


def _has_words(text: str) -> bool:
    return " " in text or "\n" in text


def _unescaped(line: str) -> str:
    if not (stack := _ESCAPED_STACK.search(line)):
        return line
    head, rest = line[: stack.start()], _STRING_END.sub("", line[stack.start() :])
    line = _LIST_SEAM.sub("", head + rest)
    return _ESCAPE.sub(lambda escape: _UNESCAPED.get(escape[0], "\n"), line, _MAX_PIECES * 4)


def restore_breaks(log: Log) -> Log:
    """Breaks the lines that hold several parts of a stack."""
    log = log.split(log.holding(TRACEBACK + " " * 8), _broken_at_padding)
    log = log.split(log.holding(", line ", TRACEBACK + ":"), _broken_traceback)
    glued = [index for index in log.holding("Error: ") if _is_below_frame(log, index)]
    log = log.split(glued, _broken_after_code)
    log = log.split(log.holding("-> "), _broken_notebook)
    log = log.split(log.holding(*_GLUED_CUES), lambda line: _GLUED.sub("\n", line, _MAX_PIECES))
    return log.split(log.holding(" at ", "\tat "), _broken_at_stack)


def _broken_traceback(line: str) -> str:
    if PYTHON_FRAME.fullmatch(line.strip()):
        return line
    pieces, start, follows_frame = [], 0, False
    for landmark in _LANDMARK.finditer(line):
        between = line[start : landmark.start()]
        pieces += [*_code_and_error(between, follows_frame), landmark[0]]
        start, follows_frame = landmark.end(), bool(landmark["frame"])
    pieces += _code_and_error(line[start:], follows_frame)
    pieces = [piece for piece in pieces if piece.strip(" \t`*")]
    return "\n".join(pieces) if len(pieces) > 1 else line


def _code_and_error(text: str, follows_frame: bool) -> list[str]:
    if follows_frame and (error := _ERROR_AFTER_CODE.search(text)):
        end = len(text) if error[0].rstrip().endswith(":") else error.end()
        return ["    " + text[: error.start()], text[error.start() : end], text[end:]]
    return ["    " + text if follows_frame else text.strip()]


def _broken_notebook(line: str) -> str:
    if TRACEBACK not in line and line.find("--> ") < 40:
        return line
    *pieces, last = _NOTEBOOK_LANDMARK.split(line, _MAX_PIECES)
    return "\n".join([*pieces, *_code_and_error(last, True)]) if pieces else line


def _broken_at_stack(line: str) -> str:
    is_glued = line.count("at ") > 1 or "Exception: " in line
    if not (is_glued and _AT_LOCATION.search(line)):
        return line
    return _BEFORE_AT_FRAME.sub("\n", line, _MAX_PIECES)


def _broken_at_padding(line: str) -> str:
    """Some consoles copy each line padded to their width, without its break."""
    return _PADDING.sub("\n", line, _MAX_PIECES)


def _is_below_frame(log: Log, index: int) -> bool:
    """Whether this line stands where a traceback's last line of code would."""
    is_last = not (log.line(index + 1).startswith("File ") or ERROR_LINE.match(log.line(index + 1)))
    return is_last and log.line(index - 1).startswith('File "')


def _broken_after_code(line: str) -> str:
    return line if ERROR_LINE.match(line) else "\n".join(_code_and_error(line, True))

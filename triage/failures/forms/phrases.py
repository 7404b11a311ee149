"""Well-known messages quoted without their type, as titles often do."""

import re
from collections.abc import Iterator

from triage.failures.forms.error_lines import WARNING
from triage.failures.log import Evidence, Form, Log, Sighting

_NAME = r"""['"`]?[\w.]*\w['"`]?"""
_LOADER_ERROR = (
    r"DLL load failed[^'\"`]*|(?<!\S)'?lib\S{1,80}: cannot open shared object file[\w :]*"
)
_PHRASES = [
    (cue, type_, re.compile(pattern))
    for cue, type_, pattern in (
        ("o module named", "ModuleNotFoundError", rf"[Nn]o module named {_NAME}"),
        ("annot import name", "ImportError", rf"[Cc]annot import name {_NAME}(?: from '[\w.]+')?"),
        (
            "has no attribute",
            "AttributeError",
            rf"(?:[Mm]odule {_NAME}|(?<![\w.'\"`]){_NAME} object) has no attribute {_NAME}",
        ),
        ("' is not defined", "NameError", r"name '\w+' is not defined"),
        (
            "unexpected keyword",
            "TypeError",
            rf"(?<![\w.])[\w.]++\(\) got an unexpected keyword argument {_NAME}",
        ),
        ("CUDA out of memory", "RuntimeError", r"CUDA out of memory"),
        ("DLL load failed", "ImportError", _LOADER_ERROR),
        ("open shared object", "ImportError", _LOADER_ERROR),
    )
]
_QUOTING_WARNING = re.compile(
    r"[\\/](?P<module>\w++)\.py:\d+: \w*Warning: .{0,200}?[Ee]rror: '?(?P<error>.+?)'?\.?$"
)
_MAX_WARNINGS = 50
_CODE = re.compile(r"\b(?:if|assert|raise|match|print)\b.*[\"']$|^\s*#")


def _read(log: Log) -> Iterator[Sighting]:
    yield from _swallowed_imports(log)
    for cue, type_, pattern in _PHRASES:
        for index in log.holding(cue):
            if not (phrase := pattern.search(line := log.lines[index])):
                continue
            before = line[: phrase.start()][-200:]
            if not WARNING.search(line[: phrase.start()]) and not _CODE.search(before):
                message = phrase[0].replace("`", "'").strip()
                yield Sighting("python", type_, message, index, index, index, [], Evidence.MENTION)


def _swallowed_imports(log: Log) -> Iterator[Sighting]:
    """A module that only warns when its import fails is the cause of `cannot import name`."""
    if "cannot import name" not in log.text:
        return
    for index in log.holding("Warning: ")[:_MAX_WARNINGS]:
        warning = _QUOTING_WARNING.search(log.lines[index])
        if warning and f"{warning['module']} import " in log.text:
            yield Sighting("python", "ImportError", warning["error"], index, index, index)


FORM = Form(tuple(cue for cue, _, _ in _PHRASES), _read)

"""Per-line prefixes, learnt from what stands before the frames, and the processes they name."""

import re
from collections import Counter

from triage.failures.log import Log

_MAX_SHAPES = 4
_MAX_SAMPLES = 200
_MAX_PREFIX_LENGTH = 200

# Parts of a stack that start their line, unless something was put before them.
_LINE_STARTS = [
    (cue, re.compile(pattern))
    for cue, pattern in (
        ('File "', r'File "[^"]{1,400}+"(?:, line \d| in \w)'),
        ("at ", r"at (?:async |new )?[\w$<][\w$<>./`\[\],|+-]{2,300}+ ?\((?=[^()]*+\))"),
        ("--> ", r"(?<!-)-{2,6}> \d+ "),
        ("Traceback (", r"╭─|\+-+ Traceback"),
        ("goroutine ", r"goroutine \d+ \["),
        ("panicked at", r"thread '"),
        ("terminate called", r"terminate called"),
        (":in ", r"(?:\d+: )?from \S{1,300}:\d+:in "),
        ("E   ", r"(?<=[ :\]])E {3}"),
        (": error: ", r"(?<=[ :\]])[\w./-]++:\d+(?::\d+)?: error: "),
        ("error[E", r"error\[E"),
        ("#0 ", r"#0  ?(?:0x|\w+ \()"),
        ("CMake Error", r"CMake Error"),
    )
]
_MONTH_OR_DAY = r"Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec|Mon|Tue|Wed|Thu|Fri|Sat|Sun"
_LEVEL = r"DEBUG|INFO|WARNING|WARN|ERROR|CRITICAL|FATAL|stdout|stderr"
_HEX_ID = r"\b(?=[a-f]*\d)[0-9a-f]{6,}\b"
_TOKEN = re.compile(
    rf"(?P<id>{_HEX_ID})|(?P<number>\d+)|(?P<space>\s+)"
    rf"|\b(?P<word>{_LEVEL}|{_MONTH_OR_DAY})\b|(?P<literal>[A-Za-z]+|.)"
)
_WILDCARDS = {"id": "[0-9a-f]++", "number": r" *+\d++", "space": r"\s++", "word": "[A-Za-z]++"}
_CHANGES_BY_LINE = re.compile(rf"\d++[-/:.]\d[-/:.,\d]*+|\d{{9,}}+|{_LEVEL}|\s")


def strip_prefixes(log: Log) -> Log:
    """Removes the prefixes, and puts the lines of each process together."""
    shapes = _learn_shapes(log)
    if not shapes:
        return log
    matches = [next(filter(None, (s.match(line) for s in shapes)), None) for line in log.lines]
    names = _process_names(matches)
    streams: dict[str | None, list[tuple[int, str]]] = {}
    for number, line, match, name in zip(log.numbers, log.lines, matches, names, strict=True):
        streams.setdefault(name, []).append((number, line[match.end() :] if match else line))
    # A fence ends whatever a form was reading, so no stack runs on into another process.
    return Log.of([line for lines in streams.values() for line in (*lines, (lines[-1][0], "```"))])


def _process_names(matches: list[re.Match[str] | None]) -> list[str | None]:
    names = [_CHANGES_BY_LINE.sub("", match[0]) if match else None for match in matches]
    prefixed = [name for name in names if name is not None]
    if len(set(prefixed)) * 2 > len(prefixed):  # a line counter, not a process
        return [name and "" for name in names]
    return names


def _learn_shapes(log: Log) -> list[re.Pattern[str]]:
    samples = _prefixes_of_frames(log)
    shapes = {prefix: _shape(prefix) for prefix in set(samples.values())}
    common = Counter(shapes[prefix] for prefix in samples.values()).most_common(_MAX_SHAPES)
    patterns = [re.compile(shape) for shape in sorted(dict(common), key=len, reverse=True)]
    return [pattern for pattern in patterns if _is_repeated(pattern, log, samples)]


def _prefixes_of_frames(log: Log) -> dict[int, str]:
    prefixes = {}
    # Exception groups and loguru put marks of their own before a frame.
    mark = "|" if "Exception Group" in log.text else ">" if "└" in log.text else ""
    for cue, pattern in _LINE_STARTS:
        for index in log.holding(cue)[:_MAX_SAMPLES]:
            start = pattern.search(log.lines[index], 0, _MAX_PREFIX_LENGTH + 500)
            prefix = start.string[: start.start()].strip() if start else ""
            prefix = prefix.removesuffix(mark).rstrip()
            if prefix.strip("`*>") and len(prefix) <= _MAX_PREFIX_LENGTH:
                prefixes[index] = prefix
    return prefixes


def _shape(prefix: str) -> str:
    """A pattern for this prefix at another time, level or rank."""
    tokens = _TOKEN.finditer(prefix)
    parts = (_WILDCARDS.get(token.lastgroup or "") or re.escape(token[0]) for token in tokens)
    return rf"\s*+{''.join(parts)}(?: |(?<!\w)|(?!\w))"


def _is_repeated(shape: re.Pattern[str], log: Log, frames: dict[int, str]) -> bool:
    """A true prefix also stands before the text next to a frame. Glued-on output does not."""
    own = [index for index in frames if shape.match(log.lines[index])]
    nearby = {near for index in own for near in range(index - 6, index + 7)} - set(own)
    texts = [log.line(index) for index in nearby]
    prefixed = sum(bool((match := shape.match(text)) and text[match.end() :]) for text in texts)
    is_run = any(shape.match(log.line(index + 1)) for index in own)
    return prefixed > 0 and (is_run or prefixed + len(own) > 2)

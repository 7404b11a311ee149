"""What stays of a message on another machine, in another release of the language."""

import re
from collections.abc import Callable
from functools import lru_cache

from triage.failures.messages import ANNOUNCES_MORE

_MAX_LINES = 4
_MAX_LENGTH = 600
_MAX_WORDS = 48

_Rule = tuple[str, re.Pattern[str], str | Callable[[re.Match[str]], str]]


def _rules(*rules: tuple[str, str, str | Callable[[re.Match[str]], str]]) -> list[_Rule]:
    """Each rule is a hint that must occur in the text, a pattern and its replacement."""
    return [(hint, re.compile(pattern), replacement) for hint, pattern, replacement in rules]


def _file_name(path: re.Match[str]) -> str:
    return re.split(r"[\\/]+", path[0].rstrip("\\/"))[-1]


def _os_error(error: re.Match[str]) -> str:
    """Only the number is the same in every system language, and only a missing file's name."""
    number, words, file = int(error["number"]), error["words"].strip(), error["file"] or ""
    if error["system"] == "Errno":
        return f"[Errno {number}] " + (f"No such file or directory{file}" if number == 2 else words)
    return f"[WinError {number}]{file if number in (2, 3) else ''}"


_NAME = r"""['"`]?([\w.]*\w)['"`]?"""
_REWORDINGS = _rules(
    ("o module named", rf"^[Nn]o module named {_NAME}.*", r"No module named '\1'"),
    ("annot import name", rf"^[Cc]annot import name {_NAME} from partially.*", r"circular import of '\1'"),
    ("annot import name", rf"^[Cc]annot import name {_NAME}( from '[\w.]+')?.*", r"cannot import name '\1'\2"),
    ("has no attribute", rf"^[Mm]odule {_NAME} has", r"module '\1' has"),
    ("has no attribute", rf"^{_NAME} (?:object|instance) has", r"'\1' object has"),
    ("has no attribute", rf"has no attribute {_NAME}.*", r"has no attribute '\1'"),
    ("is not defined", rf"^(?:global )?name {_NAME} is not defined.*", r"name '\1' is not defined"),
    ("cannot access local", r"cannot access (local variable '\w+').*", r"\1 referenced before assignment"),
    ("t pickle", r"can't pickle ([\w.]+) objects", r"cannot pickle '\1' object"),
    ("local object", r"Can't (?:get|pickle) local object", "Can't pickle local object"),
    ("() ", r"^(?:[\w<>]+\.)+(\w+\(\) (?:got|missing|takes))", r"\1"),
    ("keyword argument", rf"(unexpected keyword argument) {_NAME}.*", r"\1 '\2'"),
    ("by zero", r"^(?:float |integer )?(?:floor )?(?:division|modulo)(?: or modulo)? by zero.*", "division by zero"),
    ("'__getitem__'", r"has no attribute '__getitem__'", "is not subscriptable"),
    ("not iterable", r"cannot unpack non-iterable (\S+) object", r"'\1' object is not iterable"),
    ("non-iterable", r"cannot unpack non-iterable (\S+) object", r"'\1' object is not iterable"),
    ("a container or", r"is not a container or iterable", "is not iterable"),
    ("object is not", r"(object is not (?:callable|subscriptable|iterable)).*", r"\1"),
    ("to unpack", r"^need more than \d+ values? to unpack", "not enough values to unpack"),
    ("to unpack", r"(values to unpack).*", r"\1"),
    ("index out of range", r"^(\w+ (?:assignment )?index out of range).*", r"\1"),
    ("indices must be", r"^(string indices must be integers).*", r"\1"),
    ("recursion depth", r"(maximum recursion depth exceeded).*", r"\1"),
    ("JSON serializable", r"^Object of type '(\w+)'", r"Object of type \1"),
    ("invalid literal", r"(invalid literal for \w+\(\)).*", r"\1"),
    ("string to float", r"(could not convert string to float).*", r"\1"),
    ("codec can't", r"(codec can't (?:de|en)code) .*?(?:in position [\d-]+|$)", r"\1"),
    ("string literal", r"EOL while scanning string literal", "unterminated string literal"),
    ("(detected at", r" \(detected at line \d+\)", ""),
    ("abstract class", r"with(?:out an implementation for)? abstract methods? (.*)", lambda m: "without " + m[1].replace("'", "")),
    ("DLL load failed", r"DLL load failed while importing \w+", "DLL load failed"),
    ("out of memory", r"^(\w+ out of memory)\b.*", r"\1"),
    ("Unable to allocate", r"^(Unable to allocate) .*", r"\1 memory for an array"),
    ("OOM when", r"(OOM when allocating tensor).*", r"\1"),
    ("state_dict", r"(key\(s\) in state_dict: \"[^\"]*\"|size mismatch for \S+:).*", r"\1"),
    ("two devices", r"(at least two devices).*", r"\1"),
    ("Cannot read prop", r"Cannot read property ('[^']*') of (\w+)", r"Cannot read properties of \2 (reading \1)"),
    ("undefined ", r"^(undefined [a-z ]+) [`']([^']+)' for (?:an instance of |#<)?(\w+).*", r"\1 '\2' for \3"),
    ("No matching dist", r"No matching distribution found for", "Could not find a version that satisfies the requirement"),
    ("(os error", r"(\(os error) (\d+)\)", r"\1 code \2)"),
    (" [-W", r" \[-W[\w=+-]+\]$", ""),
    ("root error(s)", r"^\d+ root error\(s\) found\.\s+\(0\) [\w ]+: +", ""),
    (
        "Err",
        r"^\[(?P<system>Errno|WinError|Error) (?P<number>-?\d{1,9})\](?P<words>[^:.'\"]*+)"
        r"(?:[^:'\"]*+(?P<file>: [bu]?['\"].*?['\"]))?(?:$|[^:'\"]*+$| ->.*|(?<=['\"]).*)",
        _os_error,
    ),
)  # fmt: skip

_ADVICE = (
    r"Please|Try|See|If|Use|Did you|Perhaps|Maybe|Make sure|You (?:can|may|might|should|need)|For more"
    r"|For debugging|Consider|Check|Hint|Note|To \w+|Learn more|Refer|CUDA kernel errors"
    r"|(?:This|It) (?:is (?:probably|likely|possible|usually|most)|may|might|can|could|usually)"
)
_CODE_BEFORE = (
    r"(?i:errno|winerror|error|status|code|signal|http|response|opset|version|base|python|cuda)"
    r"[ :=(\[]{1,3}-?\d[\d.]*+|\d{3}(?= (?:Client|Server) Error|:? [A-Z][a-z]+(?: [A-Z]|$))"
)
_MASKS = _rules(
    ("", rf"(?<=\w\w\w[.!]|..['\")][.!]) +(?:{_ADVICE})\b.*", ""),
    ("[", r"\s*\[\[.*node .*|\s*\[Op:.*|\[(?:[Rr]ank ?\d+|\d\d:\d\d:\d\d|PG [^\]]*)\] ?", ""),
    ("://", r"\b[a-z][a-z+]{1,12}://[^\s'\")]*+", "URL"),
    ("u'", r"\b[ub](?=')", ""),
    ("/", r"(?<=['\"])(?:[A-Za-z]:|~|\.{1,2})?[\\/][^'\"]++(?=['\"])", _file_name),
    ("\\", r"(?<=['\"])[A-Za-z]:[\\/][^'\"]++(?=['\"])", _file_name),
    ("/", r"(?<![\w.~/\\@+-])(?:[A-Za-z]:|[~.]{1,2})?(?:[\\/]++[\w.@+~=-]++){2,}+/?", _file_name),
    ("\\", r"(?<![\w.~/\\@+-])(?:[A-Za-z]:|[\w.-]++)(?:[\\/]++[\w.@+~=-]++)++", _file_name),
    ("/", r"(?<![\w.~/\\@+-])(?:[\w.@+~=-]++/++)++[\w@+~=-]++\.[A-Za-z]\w*+", _file_name),
    (".cp", r"\.(?:cpython-|cp)\d+[\w-]*+(?=\.(?:so|pyd))", ""),
    ("0x", r"\b0x(?![8cC]0[0-9a-fA-F]{6}\b)[0-9a-fA-F]+\b", "N"),
    ("", r"\b(?=[a-f-]*+\d)(?=[\d-]*+[a-f])[0-9a-f]{8}[0-9a-f-]*+\b", "ID"),
    ("tmp", r"\btmp[a-z\d_]{4,}", "tmp"),
    ("host", r"\b(host(?:name)? ?=) ?'?[\w.-]+'?", r"\1HOST"),
    (".", r"\b[\w-]+(?=\.(?:jpe?g|png|bmp|tiff?|wav|mp[34]|avi|flac)\b)", "FILE"),
    (
        "",
        rf"(?P<kept>\b(?:{_CODE_BEFORE})|\.so[.\d]*+|==[\w.]++|\b(?:GLIBC|GLIBCXX|CXXABI|sm|compute)_[\d.]++)"
        r"|(?<![A-Za-z\d])-?\d++(?:[.,x]\d++)*+(?:e[-+]?\d++)?(?: ?[KMGT]i?B\b| bytes\b|L\b|(?![A-Za-z]{2}|[Dd]\b))"
        r"|(?<=[A-Za-z])\d{4,}+(?![\d:])",
        lambda number: number["kept"] or "N",
    ),
    ("N", r"\b(?:N|None)(?:(?:, ?| x | )(?:N|None|\?)\b)++,?|\bN,(?=\))", "N"),
)  # fmt: skip
_QUOTED_KEY = re.compile(r"""[bu]?(['"])(.*?)\1(?: |$|[.,])""")


@lru_cache(maxsize=4096)
def template_of(name: str, message: str) -> str:
    text = _headline(message)
    if name == "KeyError" and (key := _QUOTED_KEY.match(text)):
        text = f"'{key[2]}'"
    for hint, pattern, replacement in (*_REWORDINGS, *_MASKS):
        if hint in text:
            text = pattern.sub(replacement, text)
    return " ".join(text.split()[:_MAX_WORDS]).rstrip(".!,: ")


def _headline(message: str) -> str:
    """The first line, with those that it announces. Later ones are mostly advice or data."""
    lines: list[str] = []
    for line in filter(str.strip, message.split("\n")):
        lines.append(line.strip())
        if len(lines) == _MAX_LINES or not ANNOUNCES_MORE.search(lines[-1][-60:]):
            break
    return " ".join(" ".join(lines)[: _MAX_LENGTH * 2].split())[:_MAX_LENGTH]

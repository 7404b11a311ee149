"""One wording for messages that releases of a language or library word differently."""

import re
from collections.abc import Callable

Rule = tuple[str, re.Pattern[str], str | Callable[[re.Match[str]], str]]


# macOS numbers some errors differently. The last word of the message tells which is meant.
_LINUX_NUMBERS = {(48, "use"): 98, (54, "peer"): 104, (60, "out"): 110, (61, "refused"): 111}


def rule(hint: str, pattern: str, replacement: str | Callable[[re.Match[str]], str]) -> Rule:
    """A substitution that is tried only on text that holds the hint."""
    return hint, re.compile(pattern), replacement


def _head(hint: str, pattern: str = "") -> Rule:
    """What follows this part of a message is data, advice or someone's prose."""
    return rule(hint, rf"({pattern or re.escape(hint)}).*", r"\1")


def _os_error(error: re.Match[str]) -> str:
    """The number is the same in every system language. A file's name counts if it is missing."""
    number, rest = int(error["number"]), error["rest"]
    quoted = re.search(r"""(?::|loading) [bu]?(['"].*?['"])""", rest)
    file = f": {quoted[1]}" if quoted else ""
    if error["system"] != "Errno":
        return f"[WinError {number}]{file if number in (2, 3, 126, 127) else ''}"
    if number == 2:
        return f"[Errno 2] No such file or directory{file}"
    number = _LINUX_NUMBERS.get((number, rest.split()[-1] if rest.strip() else ""), number)
    return f"[Errno {number}] {re.split('[:.]', rest)[0].strip()}"


def _program(command: re.Match[str]) -> str:
    """A command without its folder and its arguments, but with a subcommand such as `pull`."""
    words: list[str] = (
        re.findall(r"'([^']*)'", command[1]) if command[1][:1] == "[" else command[1].split()
    )
    program, subcommand, *_ = [*words, "", ""]
    name = re.split(r"[\\/]", program)[-1].lower().removesuffix(".exe")
    return f"Command '{name}{f' {subcommand}' if subcommand.isalpha() else ''}' {command[2]}"


_NAME = r"""['"`]?([\w.]*\w)['"`]?"""
_NO_VERSION = "Could not find a version that satisfies the requirement"

REWORDINGS = [
    # Python
    rule("o module named", rf"^[Nn]o module named {_NAME}.*", r"No module named '\1'"),
    rule("partially init", rf"^cannot import name {_NAME} from part.*", r"circular import of '\1'"),
    rule("import name", rf"^[Cc]annot import name {_NAME}", r"cannot import name '\1'"),
    _head("import name", r"^cannot import name '[\w.]+'(?: from '[\w.]+')?"),
    rule("'__getitem__'", r"has no attribute '__getitem__'", "is not subscriptable"),
    rule("no attribute", rf"^[Mm]odule {_NAME} has", r"module '\1' has"),
    rule("no attribute", rf"^{_NAME} (?:object|instance) has", r"'\1' object has"),
    rule("no attribute", rf"has no attribute {_NAME}.*", r"has no attribute '\1'"),
    rule("not defined", rf"^(?:global )?name {_NAME} is not def.*", r"name '\1' is not defined"),
    rule("cannot access", r"^cannot access (\w+ variable '\w+').*", r"\1 referenced before"),
    rule("referenced before", r"(variable '\w+' referenced before).*", r"\1 assignment"),
    rule("t pickle", r"can't pickle ([\w.]+) objects", r"cannot pickle '\1' object"),
    rule("local object", r"Can't get local object", "Can't pickle local object"),
    rule("() ", r"^(?:[\w<>]++\.)++(\w+\(\) (?:got|missing|takes))", r"\1"),
    rule("keyword arg", rf"(unexpected keyword argument) {_NAME}.*", r"\1 '\2'"),
    rule("by zero", r"^(?:\w+ ){0,3}(?:division|modulo) by zero.*", "division by zero"),
    rule(
        "non-iterable", r"cannot unpack non-iterable (\S+) object", r"'\1' object is not iterable"
    ),
    rule("a container or", r"is not a container or iterable", "is not iterable"),
    _head("object is not", r"object is not (?:callable|subscriptable|iterable)"),
    rule("need more than", r"^need more than \d+ values? to", "not enough values to"),
    _head("values to unpack"),
    _head("index out of range", r"^\w+ (?:assignment )?index out of range"),
    _head("string indices must be integers"),
    _head("maximum recursion depth exceeded"),
    rule("JSON serializable", r"^Object of type '(\w+)'", r"Object of type \1"),
    _head("invalid literal", r"invalid literal for \w+\(\)"),
    _head("could not convert string to float"),
    rule("or a real number", "or a real number", "or a number"),
    rule(
        "concatenate str",
        r'^can only concatenate str \(not "(\w+)"\) to str',
        r"must be str, not \1",
    ),
    rule("is an empty seq", r"\(\) arg is an empty sequence", "() iterable argument is empty"),
    rule("empty range", r"^empty range (?:for|in) randrange.*", "empty range in randrange"),
    rule("codec can't", r"(codec can't (?:de|en)code) .*?(?:in position [\d-]+|$)", r"\1"),
    rule("EOL while", r"EOL while scanning string literal", "unterminated string literal"),
    rule(", line ", r" \([^(),]{1,200}, line \d+\)$", ""),
    rule("(detected at", r" \(detected at line \d+\)", ""),
    rule("abstract class", r"with(?:out an implementation for)? abstract methods?", "without"),
    rule("'utf8'", "'utf8'", "'utf-8'"),
    rule("with url: ", r"with url: \S+", "with url"),
    rule("Command '", r"^Command '(.*)' (returned non-zero.*|died with.*|timed out)", _program),
    rule(
        "Err", r"^\[(?P<system>Errno|WinError|Error) (?P<number>-?\d{1,9})\](?P<rest>.*)", _os_error
    ),
    rule("No matching dist", "No matching distribution found for", _NO_VERSION),
    _head("for url", r"^\d{3} \w+ Error: [\w ]*? for url"),
    # Numerical libraries
    _head("out of memory", r"^\w+(?: error:)? out of memory"),
    rule("Unable to allocate", r"^(Unable to allocate) .*", r"\1 memory for an array"),
    rule("CUDA kernel errors", r" CUDA kernel errors might .*", ""),
    _head("OOM when allocating tensor"),
    _head("state_dict", r"key\(s\) in state_dict: \"[^\"]*\"|size mismatch for \S+:"),
    _head("at least two devices"),
    rule("root error(s)", r"^\d+ root error\(s\) found\. (?:\(0\) )?[\w ]+: +", ""),
    # Other languages
    rule("read property", r"property ('[^']*') of (\w+)", r"properties of \2 (reading \1)"),
    rule("undefined ", r"^(undefined [a-z ]+) `", r"\1 '"),
    rule("undefined ", r"^(undefined .{1,99}' for) (?:an instance of |#<)?(\w+).*", r"\1 \2"),
    rule('"<local', r'"<local\d+>', '"<local>'),
    rule(" [-W", r" \[-W[\w=+,-]+\]$", ""),
    rule("(compiling source", r" \(compiling source file .*", ""),
    _head("Cannot find module", r"Cannot find module '[^']*'"),
    rule("; did you mean", r"; did you mean .*", ""),
]

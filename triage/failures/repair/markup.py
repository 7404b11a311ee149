"""Colours, HTML and Markdown."""

import html
import re
from collections.abc import Callable

from triage.failures.log import Log

_MAX_QUOTE_DEPTH = 6
_QUOTE = re.compile(r"\n {0,3}>(?!>> [^\s>]|>>$) ?")
_DUNDERS = (
    r"init|main|call|new|del|len|iter|next|enter|exit|import|array|[gs]et(?:item|attr|state)?"
)
_GUTTER = re.compile(r"^ {0,20}+[|+](?: |$)")
_PYTEST_ERROR = re.compile(r"\nE {3}")


def _entity(match: re.Match[str]) -> str:
    return html.unescape(match[0].replace("&amp;", "&")).replace("\n", " ")


# Each rule runs only where one of its hints occurs, and none adds or removes a line.
_RULES: list[tuple[tuple[str, ...], re.Pattern[str], str | Callable[[re.Match[str]], str]]] = [
    (
        ("\x1b", "^[", "\ufffd[", "\\x1b[", "\\u001b[", "\\033[", "#033[", "␛[", "←["),
        re.compile(
            r"(?:\x1b|\^\[|\ufffd|\\x1b|\\u001b|[\\#]033|␛|←)"
            r"(?:\[[\d;?]{0,40}+[A-Za-z]|\(B|\]8;[^\x1b\x07\n]{0,400}+(?:\x07|\x1b\\))"
        ),
        "",
    ),
    (("[0m", "[39m"), re.compile(r"\[\d{1,2}(?:;\d{1,3}){0,6}m"), ""),
    (("\xa0",), re.compile("\xa0"), " "),
    (("\x00", "\x08", "\ufeff", "\u200b"), re.compile("[\x00\x08\ufeff\u200b]"), ""),
    (("File “",), re.compile("[“”]"), '"'),
    (("‘", "’"), re.compile("[‘’]"), "'"),
    (("</",), re.compile(r"</?(?:pre|code|b|strong|em|p|span|font|div)(?: [^<>\n]{0,200}+)?>"), ""),
    (("&",), re.compile(r"&(?:amp;)?(?:[a-z]{2,6}|#\d{2,5}|#x[0-9a-fA-F]{2,4});"), _entity),
    (
        ("](",),
        re.compile(
            r"\[(?<!!\[)([^\[\]\n]{0,400}+)\]\((?:https?|vscode[\w-]*|file):[^\s)]{0,999}+\)"
        ),
        r"\1",
    ),
    (("<a href",), re.compile(r"<a href=[^<>\n]{0,999}+>([^<\n]{0,400}+)</a>"), r"\1"),
    (("\\_",), re.compile(r"(?<=[\w\s])\\_\\_|\\_\\_(?=\w)"), "__"),
    (("**",), re.compile(r"\*\*(?<![\w*]\*\*)(" + _DUNDERS + r")\*\*(?![\w*])"), r"__\1__"),
    (("**",), re.compile(r"\*\*(?=[A-Za-z`])([^*\n]{1,999}+)(?<=[^\s,(])\*\*"), r"\1"),
    (("_init_.py",), re.compile(r"_init_\.py(?<=[A-Za-z\d]_init_\.py)"), r"\\__init__.py"),
    (("_\n",), re.compile(r"(?m)^_([A-Z]\w{1,40}Error: .{1,999})_ ?$"), r"\1"),
    (("across cluster]",), re.compile(r" ?\[repeated \d+x across cluster\].*"), ""),
]


def strip_markup(log: Log) -> Log:
    text = log.text
    for hints, pattern, replacement in _RULES:
        if any(map(text.__contains__, hints)):
            text = pattern.sub(replacement, text)
    text = _unquoted(text)
    if "`\n" in text or text.endswith("`"):
        text = "\n".join(map(_without_closing_backtick, text.split("\n")))
    return log if text == log.text else Log(text.split("\n"), log.numbers)


def strip_gutters(log: Log) -> Log:
    """Python draws a line down the left of an exception group."""
    if "Exception Group" not in log.text and "-+-----" not in log.text:
        return log
    return Log([_GUTTER.sub("", line) for line in log.lines], log.numbers)


def _unquoted(text: str) -> str:
    """Stops at pytest's own level, where `>` marks the line that failed."""
    text = "\n" + text
    for _ in range(_MAX_QUOTE_DEPTH):
        if ">" not in text or _PYTEST_ERROR.search(text):
            break
        text, quoted = _QUOTE.subn("\n", text)
        if not quoted:
            break
    return text[1:]


def _without_closing_backtick(line: str) -> str:
    """People often wrap a whole log in one pair of backticks."""
    return line[:-1] if len(line) > 1 and line.find("`") == len(line) - 1 else line

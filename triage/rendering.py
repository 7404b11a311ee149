"""Turns GitHub's Markdown into HTML that is safe to show, and that loads nothing."""

import re
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from html import escape
from itertools import islice
from typing import Any

import nh3
import pygments
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import STANDARD_TYPES

# These bound the time that one text can take. What lies past them is shown as it was typed.
MAX_LENGTH = 70_000
MAX_BLOCKS = 10_000
MAX_PROSE = 20_000
MAX_HIGHLIGHTED = 4_000
MAX_HIGHLIGHTED_LINE = 300
MAX_LINK = 2_000

_TAGS = {
    "a", "b", "blockquote", "br", "code", "dd", "del", "details", "div", "dl", "dt", "em", "hr",
    "i", "ins", "kbd", "li", "ol", "p", "pre", "s", "strong", "sub", "summary", "sup", "table",
    "tbody", "td", "tfoot", "th", "thead", "tr", "tt", "ul",
}  # fmt: skip
_LEXERS = {
    "bash": "bash sh shell zsh", "c++": "c c++ cpp cuda", "console": "console shell-session",
    "csharp": "c# cs csharp", "diff": "diff patch", "docker": "docker dockerfile", "go": "go",
    "ini": "cfg ini", "java": "java", "js": "javascript js ts typescript", "json": "json",
    "pytb": "pytb python-traceback", "python": "py pycon python python3",
    "ruby": "rb ruby", "rust": "rs rust", "sql": "sql", "toml": "toml", "yaml": "yaml yml",
}  # fmt: skip
_LEXER_NAMES = {alias: name for name, aliases in _LEXERS.items() for alias in aliases.split()}
_FORMATTER = HtmlFormatter(nowrap=True)

_COLOUR = re.compile(r"(?:\x1b|\^\[)\[[\d;]{0,30}[mK]")
_TAG = re.compile(r"<(?!!--)(?:(/?)([A-Za-z][\w-]*+)(\s[^<>]*+|/)?>)?")
_SOURCE = re.compile(r"""\ssrc=["']?([^\s"']+)""", re.IGNORECASE)
# Printable ASCII with brackets in pairs, less the punctuation of the sentence around it.
_ADDRESS = re.compile(r"(https?://(?:[!#-&*-;=?-Z^-~]|\([\w-]{0,80}\)){1,2000}(?<![.,:;!?*]))")
_DUNDER = re.compile(r"(?:(?<=\w)\\)?__[a-z][a-z\d_]{0,40}__")
_LOG_LINE = re.compile(
    r"""(?x)
    (?!>).{0,100}Traceback\ \(most\ recent\ call\ last\)(?!.*`)
    | (?!>).{0,60}File\ "[^"]+",\ line\ \d(?!.*`)
    | >>>\ (?:import\ |from\ \S+\ import\ |[\w.]+(?:\(|\[|\ =\ ))   # a prompt, not a quotation
    | -{60,}$                                         # IPython's top rule
    | (?:File|Cell)\ \S+(?::|,\ line\ )\d+(?:,\ in\ |$)
    | \S+(?:\.py|>)\ in\ (?:<module>|\w+\()
    | at\ [\w$.<>/]+\ ?\(\S+(?::\d+|\ Source|\ Method)\)   # Java and Node.js
    | (?:frame\ )?\#\d+:?\ +(?:0x[\da-f]+\ |\S+::)      # gdb and C++
    | goroutine\ \d+\ \[ | Exception\ in\ thread\ "
    """
)


def to_html(text: str) -> str:
    text = _COLOUR.sub("", text)
    if len(text) <= MAX_LENGTH:
        with suppress(_TooManyBlocks):
            return _CLEANER.clean(_MARKDOWN.render(text))
    return _as_typed(text)


def all_to_html(texts: Iterable[str], seconds: float) -> list[str]:
    """Those that are left when the processor time is spent are shown as they were typed."""
    deadline = time.thread_time() + seconds
    return [to_html(text) if time.thread_time() < deadline else _as_typed(text) for text in texts]


def first_code_block(text: str) -> str:
    return next((token.content for token in _MARKDOWN.parse(text) if token.type == "fence"), "")


def _as_typed(text: str) -> str:
    return f'<pre class="text" tabindex="0">{escape(text)}</pre>'


def _unfenced_log(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A traceback that its author did not fence is code all the same, up to a blank line."""

    def line(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]

    if not _LOG_LINE.match(line(start)[:500]):
        return False
    if silent:
        return True
    stop = start + 1
    while stop < end and line(stop) and not line(stop).startswith(("```", "</details", "</pre")):
        stop += 1
    content = state.getLines(start, stop, state.blkIndent, True)
    if state.tokens and state.tokens[-1].markup == "log" and state.tokens[-1].level == state.level:
        state.tokens[-1].content += f"\n{content}"
    else:
        token = state.push("fence", "code", 0)
        token.markup, token.content = "log", content
    state.line = stop
    return True


def _dunder(state: StateInline, silent: bool) -> bool:
    """`__init__` is a name, not bold type, and in a Windows path no escape."""
    name = _DUNDER.match(state.src, state.pos, state.posMax)
    if name:
        state.pending += "" if silent else name[0]
        state.pos = name.end()
    return name is not None


class _TooManyBlocks(Exception):
    pass


class _Blocks(list[Token]):
    """A few lines can describe a table of millions of empty cells."""

    def append(self, token: Token) -> None:
        if len(self) >= MAX_BLOCKS:
            raise _TooManyBlocks
        super().append(token)


def _ration_blocks(state: StateCore) -> None:
    state.tokens = _Blocks()


def _ration_prose(state: StateCore) -> None:
    room = MAX_PROSE
    for token in state.tokens:
        if token.type in ("inline", "html_block"):
            if len(token.content) > room:
                token.type = "text" if token.type == "inline" else "code_block"
            else:
                room -= len(token.content)


def _heading(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    """A post's headings stay out of the page's outline."""
    return '<p class="heading">' if tokens[at].nesting > 0 else "</p>"


def _text(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    """Bare addresses become links, unless they are the text of one."""
    if _is_link_text(tokens, at):
        return escape(tokens[at].content)
    pieces = map(escape, _ADDRESS.split(tokens[at].content))
    return "".join(f'<a href="{p}">{p}</a>' if i % 2 else p for i, p in enumerate(pieces))


def _is_link_text(tokens: Sequence[Token], at: int) -> bool:
    before = tokens[max(at - 1, 0)]
    return before.type == "link_open" or before.content.startswith("<a href")


def _link(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    return f'<a href="{escape(str(tokens[at].attrs["href"]))}">'


def _image(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    caption = tokens[at].content
    label = "[image]" if caption.lower() in ("", "image") else f"[image: {escape(caption)}]"
    address = escape(str(tokens[at].attrs["src"]))
    return label if _is_link_text(tokens, at) else f'<a href="{address}">{label}</a>'


def _html(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    return _TAG.sub(_tag, tokens[at].content)


def _tag(tag: re.Match[str]) -> str:
    """The cleaner would drop what only looks like a tag, such as `<module>`; this keeps it."""
    name = (tag[2] or "").lower()
    if name == "img" and (source := _SOURCE.search(tag[0])):
        return f'<a href="{source[1]}">[image]</a>'
    if re.fullmatch("h[1-6]", name):
        return "</p>" if tag[1] else '<p class="heading">'
    return tag[0] if name in _TAGS or name == "span" else escape(tag[0])


def _code(_: Any, tokens: Sequence[Token], at: int, options: Any, env: dict[str, int]) -> str:
    code, language = tokens[at].content, tokens[at].info.strip().lower()
    name = "pytb" if code.startswith("Traceback (most") else _LEXER_NAMES.get(language)
    spent = env.get("highlighted", 0) + len(code)
    longest = max(map(len, code.split("\n")))
    if name is None or spent > MAX_HIGHLIGHTED or longest > MAX_HIGHLIGHTED_LINE:
        return f"<pre><code>{escape(code)}</code></pre>"
    env["highlighted"] = spent
    return f"<pre><code>{_highlighted(code, _lexer(name))}</code></pre>"


def _highlighted(code: str, lexer: Lexer) -> str:
    """On lines that they do not expect, some lexers drop text, and some never end."""
    pieces = list(islice(lexer.get_tokens(code), 2 * len(code) + 10))
    is_whole = "".join(text for _, text in pieces).strip() == code.strip()
    return pygments.format(pieces, _FORMATTER) if is_whole else escape(code)


@cache
def _lexer(name: str) -> Lexer:
    return get_lexer_by_name(name)


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return len(url) <= MAX_LINK and super().validateLink(url)


def _parser() -> MarkdownIt:
    parser = _Markdown("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    parser.block.ruler.before("blockquote", "log", _unfenced_log, {"alt": ["paragraph"]})
    parser.inline.ruler.before("escape", "dunder", _dunder)
    parser.core.ruler.before("block", "ration_blocks", _ration_blocks)
    parser.core.ruler.before("inline", "ration_prose", _ration_prose)
    for names, rule in {
        ("heading_open", "heading_close"): _heading,
        ("text",): _text,
        ("link_open",): _link,
        ("image",): _image,
        ("html_block", "html_inline"): _html,
        ("fence",): _code,
    }.items():
        for name in names:
            parser.add_render_rule(name, rule)
    return parser


_MARKDOWN = _parser()
_CLEANER = nh3.Cleaner(
    tags=_TAGS | {"span"},
    attributes={"*": set(), "a": {"href"}, "ol": {"start"}, "details": {"open"}},
    allowed_classes={"span": set(STANDARD_TYPES.values()), "p": {"heading"}},
    set_tag_attribute_values={
        "a": {"target": "_blank"},
        "pre": {"tabindex": "0"},
        "table": {"tabindex": "0"},
    },
    url_schemes={"http", "https", "mailto"},
    url_relative="deny",
    link_rel="nofollow noopener noreferrer",
)

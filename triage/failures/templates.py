"""What stays of a message on another machine."""

import re
from functools import lru_cache

from triage.failures.messages import ANNOUNCES_MORE, GIVES_REASON
from triage.failures.rewordings import REWORDINGS, Rule, rule

_MAX_LINES = 4
_MAX_LENGTH = 600
_MAX_WORDS = 48


def _file_name(path: re.Match[str]) -> str:
    return re.split(r"[\\/]+", path[0].rstrip("\\/"))[-1]


_ADVICE = (
    r"Please|Try|See|If|Use(?! of)|Did you|Perhaps|Maybe|Make sure|For more|For debugging|Consider"
    r"|You (?:can|may|might|should|need)|Check (?:that|if|the|your)|Hint|Note|To \w+|In order to"
    r"|Learn more|Refer|(?:This|It) (?:is (?:probably|likely|possible|usually|most)|may|might|can"
    r"|could|usually)"
)
_PATH_START = r"(?<![\w.~/\\@+=-])"
_SEGMENT = r"[\w.@+~=-]++"
_FOLDERS = rf"(?:{_SEGMENT}(?: [\w.()-]++){{0,3}}[\\/]++)"
_MEANINGFUL_NUMBER = (
    r"\b(?i:errno|winerror|error|status|code|signal|http|response|returned|version|python|protocol)"
    r"[ :=(\[]{1,3}-?\d[\d.]*+|\b[45]\d\d(?=:? [A-Z][a-z]+\b|, message=)|^\(?\d{3,5}(?=, ['\"])"
    r"|\b0x[8cC]0[0-9a-fA-F]{6}\b|\.so[.\d]*+|[=<>]=\d[\w.]*+|\b(?:GLIBC|GLIBCXX|CXXABI|sm)_[\d.]++"
    r"|\b(?:with|got|received) (?:40[1-9]|41[03]|42[29]|50[2-4])\b(?! [a-z])|\b(?:utf-\d+|x86_64)"
)
_NUMBER = (
    r"\b0x[0-9a-fA-F]++|(?<![A-Za-z\d])-?\d++(?:[.,x]\d++)*+(?:e[-+]?\d++)?"
    r"(?: ?[KMGT]i?B\b| bytes\b|(?:L|[mnu]?s)\b|(?![A-Za-z]{2}|[Dd]\b))|(?<=[A-Za-z])\d{4,}+"
)
_MASKS = [
    rule("", rf"(?<=[\w'\")][\w'\")][.!]) +(?:{_ADVICE})\b.*", ""),
    rule("[", r" ?\[\[(?:\{\{)?[Nn]ode.*| ?\[Op:.*", ""),
    rule("[", r"\[(?:[Rr]ank ?\d+|\d\d:\d\d:\d\d|PG [^\]]{0,80})\] ?", ""),
    rule("::", r"(::[\w~]++)\([^()]*+\)(?: const)? \[with [^\]]*+\]", r"\1"),
    rule("://", r"\b[a-z][a-z+]{1,12}://[^\s'\")]*+", "URL"),
    rule("'", r"\b[ub](?=')", ""),
    rule("", r"(?<=['\"])(?:[A-Za-z]:|~|\.{1,2})?[\\/][^'\"]++(?=['\"])", _file_name),
    rule("", rf"{_PATH_START}(?:[A-Za-z]:|[~.]{{1,2}})?[\\/]++{_FOLDERS}++{_SEGMENT}", _file_name),
    rule("", rf"{_PATH_START}(?:{_SEGMENT}[\\/]++)++[\w@+~=-]*+\.\w++", _file_name),
    rule(".cp", r"\.(?:cpython-|cp)\d+[\w-]*+(?=\.(?:so|pyd))", ""),
    rule("", r"\b(?=[a-f-]{0,36}+\d)(?=[\d-]{0,36}+[a-f])[0-9a-f]{8}[0-9a-f-]*+\b", "ID"),
    rule("_", r"(?<=_)(?=[a-zA-Z]*+\d)(?=[a-z\d]*+[A-Z])[a-zA-Z\d]{16,}+\b", "ID"),
    rule(":", r"\b(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d[.,\d]*+Z?", "TIME"),
    rule("tmp", r"\btmp[a-z\d_]{4,}", "tmp"),
    rule("", r"\b(host(?:name)? ?=|server at )['\" ]?[\w.-]+['\"]?", r"\1HOST"),
    rule(".", r"(?<![\w.-])[\w.-]++(?i:(?<=\.jpg|\.png|\.bmp|\.tif|\.wav|\.mp[34]|\.avi))", "FILE"),
    rule("", rf"(?P<kept>{_MEANINGFUL_NUMBER})|{_NUMBER}", lambda number: number["kept"] or "N"),
    rule("N", r"(?:\bN(?:one)?\b|\?)(?:(?:, ?| x | )(?:N(?:one)?\b|\?))++,?|\bN,(?=\))", "N"),
]
_NAMES_ONLY = re.compile(
    r"(?:No module named|cannot import name|name) '|.* no attribute '|'\D\w*'$"
)
_QUOTED_KEY = re.compile(r"""[bu]?(['"])(.*?)\1(?![A-Za-z])""")


@lru_cache(maxsize=4096)
def template_of(name: str, message: str) -> str:
    text = _headline(message)
    if name == "KeyError" and (key := _QUOTED_KEY.match(text)):
        text = f"'{key[2]}'"
    text = _applied(REWORDINGS, text)
    if not _NAMES_ONLY.match(text):
        text = _applied(_MASKS, text)
    return " ".join(text.split()[:_MAX_WORDS]).rstrip(".!,: ")


def _applied(rules: list[Rule], text: str) -> str:
    for hint, pattern, replacement in rules:
        if hint in text:
            text = pattern.sub(replacement, text)
    return text


def _headline(message: str) -> str:
    """The first line, with those that explain it. Later ones are mostly advice or data."""
    lines = [line.strip() for line in message.split("\n") if line.strip()][:_MAX_LINES]
    kept = lines[:1]
    for line in lines[1:]:
        if not (ANNOUNCES_MORE.search(kept[-1][-60:]) or GIVES_REASON.match(line)):
            break
        kept.append(line)
    return " ".join(" ".join(kept).split())[:_MAX_LENGTH].removesuffix("\\n")

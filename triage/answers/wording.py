"""Reads what a comment says: its words, and the cues of `cues.toml` among them."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from string import Template
from typing import NamedTuple

from triage.answers.prose import MAX_BODY, own_words

# Chinese has no spaces, so each of its characters is a word.
WORD = re.compile(r"[a-zA-Zа-яё']+|[?^]|[\u4e00-\u9fff]")
BREAK = re.compile(r"[.!:;](?=\s)|[\n。！]")
# Each pattern runs only where its first member occurs in the text.
PLACEHOLDERS = [
    ("`", re.compile(r"`[^`\n]*`"), " CODE "),
    ("![", re.compile(r"!\[[^\]\n]{0,200}\]\([^)\s]*\)?"), " IMAGE "),
    ("<img", re.compile(r"<img[^<>]*>?"), " IMAGE "),
    ("github", re.compile(r"http[^\s]{0,150}/(?:pull|commit|releases/tag)/[^\s)]*"), " CHANGE "),
    ("/issues/", re.compile(r"http[^\s]{0,150}/issues/\d[^\s)]*"), " THREAD "),
    ("://", re.compile(r"https?://[^\s)]*"), " LINK "),
    ("#", re.compile(r"#\d+"), " THREAD "),
    ("+1", re.compile(r"\+1(?<!\S\+1)\b"), " PLUSONE "),
    (" ", re.compile(r" (?=[a-f]{0,9}\d)[0-9a-f]{7,40}\b"), " CHANGE "),
    (".", re.compile(r"\d\.\d[\d.]*(?<!\.)"), " VERSION "),
]
SPELLINGS = {
    "can't": "can not", "cannot": "can not", "cant": "can not", "won't": "will not",
    "wont": "will not", "dont": "do not", "doesnt": "does not", "didnt": "did not",
    "isnt": "is not", "u": "you", "im": "i'm",
} | {
    f"{verb}n't": f"{verb} not"
    for verb in "do does did is was are were has have had could would should".split()  # noqa: SIM905
}  # fmt: skip
MENTION = re.compile(r"@([\w-]{1,39})")
ERROR_LOG = re.compile(r"Traceback \(most|Error: |Exception: ")
THINGS = frozenset({"CODE", "LINK", "CHANGE", "THREAD", "VERSION"})
SUCCESS = frozenset({"worked", "solved"})
MEANS = THINGS | {"action", "advice", "block", "cause", "command", "install", "means", "newer"}
CLAIMS = frozenset({"worked", "solved", "shipped", "failed"})


@dataclass(slots=True)
class Phrase:
    """A node in the tree of all phrases, word by word."""

    cue: str = ""
    then: dict[str, "Phrase"] = field(default_factory=dict)


class Wording(NamedTuple):
    words: tuple[str, ...]
    cues: frozenset[str]
    mentions: frozenset[str]


@lru_cache(maxsize=512)  # a thread is read once more for each error pasted in it
def read_wording(body: str) -> Wording:
    text = own_words(body).lower()
    mentions = frozenset(MENTION.findall(text))
    words = _words(MENTION.sub(" ", text) if mentions else text)
    cues = _cues(words)
    if "```" in body:
        cues.add("block")
    if ERROR_LOG.search(body, 0, MAX_BODY):
        cues.add("log")
    if " install " in body:
        cues.add("install")
    if cues & SUCCESS:
        cues.add("success_with_means" if cues & MEANS else "bare_success")
    return Wording(tuple(words), frozenset(cues), mentions)


def _words(text: str) -> list[str]:
    """The words that matter, with "^" around every clause."""
    for sign, pattern, placeholder in PLACEHOLDERS:
        if sign in text:
            text = pattern.sub(placeholder, text)
    text = BREAK.sub("^", text).replace("？", "?").replace("?", "?^").replace("’", "'")
    respelled = _lexicon()[1]
    words = ["^"]
    for word in WORD.findall(text.replace(",", "^")):
        if word in respelled:
            words += respelled[word]
        elif word != "^" or words[-1] != "^":
            words.append(word)
    if words[-1] != "^":
        words.append("^")
    return words


def _cues(words: list[str]) -> set[str]:
    """The cue of the longest phrase at each word, skipping phrases that lie within another."""
    starts = _lexicon()[0].then
    cues = set()
    covered = clause_end = 0
    doubtful = False
    for start, word in enumerate(words[:-1]):
        if word not in starts:
            continue
        if start == clause_end:
            clause_end = words.index("^", start + 1)
            doubtful = words[clause_end - 1] == "?"
        cue, end, at = "", start, start
        phrase: Phrase | None = starts[word]
        while phrase and at < clause_end:
            at += 1
            if phrase.cue:
                cue, end = phrase.cue, at
            phrase = phrase.then.get(words[at])
        if not cue or end <= covered or (start < covered and cue in CLAIMS):
            continue
        covered = end
        doubtful = doubtful or cue == "hedge"
        cues.add(f"maybe_{cue}" if doubtful and cue in CLAIMS else cue)
    if questions := words.count("?"):
        cues.add("question")
        if words[-2] == "?":
            cues.add("ends_in_question")
        if questions * 2 >= words.count("^") - 1:
            cues.add("mostly_questions")
    cues.update(THINGS.intersection(words))
    return cues


@cache
def _lexicon() -> tuple[Phrase, dict[str, list[str]]]:
    """The tree of phrases, and what stands for each filler and contraction."""
    lexicon = tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))
    choices = {name: "|".join(words.split()) for name, words in lexicon["choices"].items()}
    root = Phrase()
    for cue, patterns in lexicon["cues"].items():
        for pattern in patterns:
            for end in _grow(root, Template(pattern).substitute(choices)):
                end.cue = cue
    respelled = {word: spelling.split() for word, spelling in SPELLINGS.items()}
    return root, respelled | {filler: [] for filler in lexicon["fillers"].split()}


def _grow(root: Phrase, pattern: str) -> list[Phrase]:
    """Adds every phrase of the pattern to the tree, and returns the nodes where they end."""
    ends = [root]
    for slot in pattern.split():
        longer = ends.copy() if slot.startswith("[") else []
        for choice in slot.strip("[]").split("|"):
            words = WORD.findall(choice)
            for phrase in ends:
                for word in words:
                    phrase = phrase.then.setdefault(word, Phrase())
                longer.append(phrase)
        ends = longer
    return ends

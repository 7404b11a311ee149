"""Names a discovered failure type with the words that its failures share."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from triage.failures import Failure

MAX_WORDS = 7
MAX_LENGTH = 70
_EDGE_WORDS = frozenset(
    [
        "a",
        "an",
        "and",
        "are",
        "as",
        "at",
        "be",
        "but",
        "by",
        "for",
        "from",
        "got",
        "has",
        "have",
        "in",
        "is",
        "it",
        "of",
        "on",
        "or",
        "that",
        "the",
        "to",
        "was",
        "when",
        "while",
        "with",
    ]
)
# Quoted values, brackets, masked numbers and punctuation: a name does not run across them.
_BREAK = re.compile(
    r"""(?<!\w)(['"`]).*?\1|[(\[{<].*?[)\]}>]|\b(?:N|ID|URL)\b|[.,:;!?=|]+(?: |$)"""
)
_WORD = re.compile(r"[^\W\d_][\w'./+-]*")

Phrase = tuple[str, ...]


def name_of(failures: Sequence[Failure]) -> tuple[str, int]:
    """The name, and which of the failures it quotes. Pass the most typical one first."""
    phrases = [{_lowered(phrase): phrase for phrase in _phrases(f.template)} for f in failures]
    counts = Counter(key for found in phrases for key in found)
    best = max(counts, key=lambda key: counts[key] ** 1.5 * len(key), default=None)
    source = next((place for place, found in enumerate(phrases) if best in found), 0)
    kind = failures[source].name
    if best is None:
        return kind[:MAX_LENGTH] or "Error without a message", source
    words = " ".join(phrases[source][best])[:MAX_LENGTH]
    is_one_kind = sum(failure.name == kind for failure in failures) * 2 > len(failures)
    if kind and (len(best) == 1 or (is_one_kind and len(best) < 4)):
        return f"{kind[:MAX_LENGTH]}: {words}", source
    return (words[0].upper() + words[1:] if best[0].isalpha() else words), source


def _phrases(template: str) -> Iterator[Phrase]:
    for clause in _BREAK.sub("\n", template).split("\n"):
        words = _WORD.findall(clause)
        for start, first in enumerate(words):
            for end in range(start + 1, min(start + MAX_WORDS, len(words)) + 1):
                if not {first.lower(), words[end - 1].lower()} & _EDGE_WORDS:
                    yield tuple(words[start:end])


def _lowered(phrase: Phrase) -> Phrase:
    return tuple(word.lower() for word in phrase)

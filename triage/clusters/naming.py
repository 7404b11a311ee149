"""Names a discovered failure type with the clause that its failures share most."""

import re
from collections import Counter
from collections.abc import Sequence

from triage.failures import Failure

MAX_WORDS = 9
MAX_LENGTH = 70
SHARED_BY = 0.3
GAP = "…"
_CLAUSE_END = re.compile(r"[.,:;!?|]+(?: |$)| - ")
# Quoted values, brackets, masked parts, paths and C++ names are not what a person would write.
_VALUE = re.compile(
    r"""(?<!\w)(['"`]).*?\1|[(\[{<].*?[)\]}>]|(?<!\S)\S*(?:\b(?:N|ID|URL|FILE)\b|::|/)\S*"""
)
_WORD = re.compile(r"[^\W\d_][\w'./+-]*")


def name_of(failures: Sequence[Failure]) -> tuple[str, int]:
    """The name, and which of the failures it quotes. Pass the most typical one first."""
    clauses = [_clauses(failure.template) for failure in failures]
    counts = Counter(word for some in clauses for word in {w.lower() for c in some for w in c})
    least = max(2, SHARED_BY * len(failures))
    shared = {word: count for word, count in counts.items() if count >= least and word != GAP}

    def merit(clause: list[str]) -> int:
        return sum(shared.get(word, 0) * min(len(word), 5) for word in {w.lower() for w in clause})

    choices = [(clause, source) for source, some in enumerate(clauses) for clause in some]
    clause, source = max(choices, key=lambda choice: merit(choice[0]), default=([], 0))
    common = [word if word.lower() in shared else GAP for word in clause]
    # With most of its words left out, a clause would no longer read as one.
    words = common if len(common) - common.count(GAP) >= max(3, len(clause) / 2) else clause
    return _worded(words, failures[source].name), source


def _clauses(template: str) -> list[list[str]]:
    parts = _CLAUSE_END.split(_VALUE.sub(f" {GAP} ", template))
    clauses = [re.findall(f"{_WORD.pattern}|{GAP}", part) for part in parts]
    return [_shortened(words) for words in clauses if set(words) - {GAP}]


def _shortened(words: list[str]) -> list[str]:
    return words if len(words) <= MAX_WORDS else [*words[:MAX_WORDS], GAP]


def _worded(words: list[str], kind: str) -> str:
    text = re.sub(f"{GAP}(?: {GAP})+", GAP, " ".join(words)).removeprefix(f"{GAP} ")
    if len(words) - words.count(GAP) < 3:
        text = ": ".join(filter(None, [kind, text]))
    elif text.partition(" ")[0].replace("'", "").isalpha():
        text = text[0].upper() + text[1:]
    return text if len(text) <= MAX_LENGTH else text[:MAX_LENGTH].rsplit(" ", 1)[0] + f" {GAP}"

"""What a word is, for the text index and the ranker alike, and how rare each one is."""

import json
import math
import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from pathlib import Path

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
ANALYZER = (
    TextAnalyzerBuilder(Tokenizer.regex(rf"[\w--{_UNSPACED}]+|{_UNSPACED}"))
    .filter(Filter.remove_long(80))
    .filter(Filter.lowercase())
    .filter(Filter.stemmer("english"))
    .build()
)
COMMON_WORDS = Path(__file__).with_name("common-words.json")
PRIOR_THREADS = 20_000
_WITHIN_A_NAME = re.compile(r"(?<=[a-z\d])(?=[A-Z])|_")
_REMEMBERED = 100_000
_RAREST = math.log(PRIOR_THREADS)


def words(text: str) -> list[str]:
    return ANALYZER.analyze(text)


def name_parts(text: str) -> set[str]:
    """`loadModel` and `load_model` as a title would word them."""
    return set(words(_WITHIN_A_NAME.sub(" ", text)))


@cache
def _usual_counts() -> dict[str, int]:
    """In how many of PRIOR_THREADS ordinary threads each common word occurs."""
    return json.loads(COMMON_WORDS.read_text(encoding="utf-8"))  # type: ignore[no-any-return]


class Rarity(dict[str, float]):
    """From 0 for a word in every thread to 1 for a word in hardly any.

    The base's own counts are added to those of ordinary threads, so that "error" is common and
    a module name is rare in a base of five threads too.
    """

    def __init__(self, threads: int = 0, count: Callable[[str], int] = lambda word: 0) -> None:
        self._threads = threads + PRIOR_THREADS
        self.count = lru_cache(_REMEMBERED)(count)

    def __missing__(self, word: str) -> float:
        if len(self) > _REMEMBERED:
            self.clear()
        count = self.count(word) + _usual_counts().get(word, 0)
        rarity = self[word] = min(1.0, max(0.01, math.log(self._threads / (count + 1)) / _RAREST))
        return rarity

    def total(self, among: Iterable[str]) -> float:
        return sum(map(self.__getitem__, among))

    def mass(self, among: Iterable[str]) -> float:
        """Squared, so that one rare word outweighs several common ones."""
        return sum(self[word] ** 2 for word in among)

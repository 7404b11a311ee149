"""Questions to one unchanging view of the text index. No user's text is ever parsed as a query."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date
from itertools import accumulate

import msgspec
from more_itertools import chunked
from tantivy import DocAddress, FieldType, Occur, Query, Searcher

from triage.indexes.documents import SCHEMA, tag
from triage.ranking.profiles import Card
from triage.ranking.words import Rarity

MAX_POSTINGS = 20_000
_EXACT_BITS = 24  # of a score, which is a 32-bit float
_CARDS = msgspec.msgpack.Decoder(Card)
Hits = dict[int, tuple[float, DocAddress]]


class Keywords:
    def __init__(self, searcher: Searcher) -> None:
        self._searcher = searcher
        self.threads = searcher.num_docs - 1
        self.rarity = Rarity(self.threads, lambda word: searcher.doc_freq("text", word))
        self.site_rarity = Rarity(self.threads, lambda site: self.tagged_count("site", site))

    def tagged_count(self, kind: str, value: object) -> int:
        return self._searcher.doc_freq("tags", tag(kind, value))

    def best(self, query: Query, count: int, *conditions: tuple[Occur, Query]) -> Hits:
        if conditions:
            query = Query.boolean_query([(Occur.Must, query), *conditions])
        hits = self._searcher.search(query, count, count=False).hits
        ids = self._searcher.fast_field_values("id", [address for _, address in hits])
        return {int(pk): hit for pk, hit in zip(ids, hits, strict=True) if pk}

    def best_tagged(
        self, kind: str, value: str, query: Query, count: int, *conditions: tuple[Occur, Query]
    ) -> Hits:
        """The threads with this tag. If there are more than `count`, the query chooses."""
        has_tag = unscored(Query.term_query(SCHEMA, "tags", tag(kind, value), "basic"))
        if self.tagged_count(kind, value) > count:
            conditions = (*conditions, (Occur.Should, query))
        return self.best(has_tag, count, *conditions)

    def affordable(self, rarest_first: Sequence[str]) -> Sequence[str]:
        """Leaves out the commonest words, so that a search takes as long in a base of any size."""
        postings = accumulate(map(self.rarity.count, rarest_first))
        kept = sum(total <= MAX_POSTINGS for total in postings)
        return rarest_first[: max(kept, 2)]

    def scores(self, parts: Iterable[Query], threads: Collection[int]) -> dict[int, float]:
        """What the parts add up to for each of these threads."""
        query = unscored(any_of(Query.term_query(SCHEMA, "id", pk) for pk in threads))
        # Nested, each part jumps to these threads. Side by side, they would score thousands.
        for part in parts:
            query = Query.boolean_query([(Occur.Must, query), (Occur.Should, part)])
        return {pk: score for pk, (score, _) in self.best(query, len(threads) or 1).items()}

    def words_held(self, words: Sequence[str], threads: Collection[int]) -> dict[int, set[str]]:
        """Which of the words each thread holds. Each scores one bit, to ask for many at once."""
        held: dict[int, set[str]] = {pk: set() for pk in threads}
        for some in chunked(words, _EXACT_BITS):
            bits = {word: 1 << at for at, word in enumerate(some)}
            parts = phrases({(word,): bit for word, bit in bits.items()})
            for pk, score in self.scores(parts, threads).items():
                mask = int(score)
                held[pk].update(word for word, bit in bits.items() if mask & bit)
        return held

    def card(self, address: DocAddress) -> Card:
        return _CARDS.decode(self._searcher.doc(address)["card"][0])


def any_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def terms(field: str, words: Iterable[str]) -> list[Query]:
    return [Query.term_query(SCHEMA, field, word, "freq") for word in sorted(words)]


def bm25(**words_by_field: Iterable[str]) -> Query:
    return any_of(term for field, words in words_by_field.items() for term in terms(field, words))


def phrases(weights: Mapping[tuple[str, ...], float]) -> list[Query]:
    """Each scores its weight in a thread that holds it."""
    return [Query.const_score_query(_phrase(words), weight) for words, weight in weights.items()]


def _phrase(words: Sequence[str]) -> Query:
    if len(words) == 1:
        return Query.term_query(SCHEMA, "text", words[0], "basic")
    return Query.phrase_query(SCHEMA, "text", list(words))


def tagged(kind: str, values: Iterable[object]) -> Query:
    return unscored(Query.term_set_query(SCHEMA, "tags", [tag(kind, value) for value in values]))


def weighted_tags(kind: str, weights: Mapping[str, float] | Mapping[int, float]) -> Query:
    return any_of(
        Query.const_score_query(Query.term_query(SCHEMA, "tags", tag(kind, value), "basic"), weight)
        for value, weight in weights.items()
    )


def opened_between(first: date | None, last: date | None) -> Query:
    days = (first or date.min).toordinal(), (last or date.max).toordinal()
    return unscored(Query.range_query(SCHEMA, "day", FieldType.Integer, *days))


def unscored(query: Query) -> Query:
    return Query.const_score_query(query, 0.0)

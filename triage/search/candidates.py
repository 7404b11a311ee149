"""Gathers the threads that may be about a paste, with what the indexes know of each."""

from collections import Counter
from collections.abc import Iterable, Sequence

from tantivy import Occur, Query

from triage.indexes import keywords as index
from triage.indexes.keywords import Hits, Keywords
from triage.indexes.vectors import VectorIndex
from triage.models import Digest
from triage.ranking.evidence import Candidate, Paste
from triage.search.results import Filters
from triage.vectors import Encoder

Condition = tuple[Occur, Query]
PER_SOURCE = 12
NEIGHBOURS = (8, 128, 2048)  # more are asked for while filters leave too few


class Meaning:
    """A paste's place among the vectors of one model."""

    def __init__(self, text: str, vectors: VectorIndex, encoder: Encoder) -> None:
        self._vectors, self._floor = vectors, encoder.unrelated_cosine
        known = vectors.vectors_of([Digest.id_of(text)]) if vectors.is_exact else {}
        self._vector = next(iter(known.values())) if known else encoder.encode([text])[0]

    def nearest(self, count: int) -> dict[int, float]:
        return self._vectors.nearest(self._vector, count)

    def closeness(self, digests: Iterable[int]) -> dict[int, float]:
        """From 0 for unrelated errors to 1 for equal ones, whatever the model."""
        return {
            digest: (float(vector @ self._vector) - self._floor) / (1 - self._floor)
            for digest, vector in self._vectors.vectors_of(digests).items()
        }


def conditions(filters: Filters, hidden_repositories: Sequence[str]) -> list[Condition]:
    required = [index.tagged("label", [label]) for label in filters.labels]
    if filters.repositories:
        required.append(index.tagged("repository", filters.repositories))
    if filters.state:
        required.append(index.tagged("state", [filters.state]))
    if filters.has_answer is not None:
        required.append(index.tagged("answered", [filters.has_answer]))
    if filters.since or filters.until:
        required.append(index.opened_between(filters.since, filters.until))
    excluded = [*filters.exclude_repositories, *hidden_repositories]
    forbidden = [(Occur.MustNot, index.tagged("repository", excluded))] if excluded else []
    return [*((Occur.Must, query) for query in required), *forbidden]


def gather(
    paste: Paste, keywords: Keywords, meaning: Meaning | None, allowed: list[Condition], limit: int
) -> list[Candidate]:
    by_paste = index.bm25("text", paste.rare_words)
    by_message = index.bm25("text", paste.message_words)
    by_title = index.bm25("title", {*paste.message_words, *paste.rare_words})
    by_words = index.any_of([by_paste, by_message, by_title])
    count = max(PER_SOURCE, limit)

    hits = keywords.best(by_paste, count, *allowed)
    projects = Counter(keywords.card(address).repository for _, address in hits.values())
    hits |= keywords.best(index.any_of([by_message, by_title]), count, *allowed)
    if paste.profile:
        by_sites = index.weighted_tags("site", paste.site_weights)
        by_error = index.any_of([index.bm25("errors", paste.message_words), by_sites])
        hits |= keywords.best(by_error, count, *allowed)
        for profile in [paste.profile, *paste.others]:
            has_it = index.tagged("fingerprint", [profile.fingerprint])
            most = count if profile is paste.profile else 3
            hits |= keywords.best(
                index.any_of([by_paste, has_it]), most, (Occur.Must, has_it), *allowed
            )
        for project, _ in projects.most_common(1):
            is_there = Occur.Must, index.tagged("repository", [project])
            hits |= keywords.best(by_words, PER_SOURCE, is_there, *allowed)
    if meaning:
        hits |= _by_meaning(meaning, keywords, allowed)

    among = index.Among(hits)
    cards = [keywords.card(address) for _, address in hits.values()]
    digests = {failure.digest for card in cards for failure in card.failures}
    closeness = meaning.closeness(digests) if meaning else {}
    shares = paste.word_shares, paste.phrase_shares, paste.context_shares
    queries = by_paste, by_message, *map(index.phrases, shares)
    scores = [keywords.scores(query, among) for query in queries]
    return [
        Candidate(card, closeness, *(column.get(card.thread, 0.0) for column in scores))
        for card in cards
    ]


def _by_meaning(meaning: Meaning, keywords: Keywords, allowed: list[Condition]) -> Hits:
    hits: Hits = {}
    for count in NEIGHBOURS:
        nearest = meaning.nearest(count)
        hits = keywords.best(index.weighted_tags("digest", nearest), PER_SOURCE, *allowed)
        if len(hits) >= PER_SOURCE // 2 or len(nearest) < count:
            break
    return hits

"""Gathers the threads that may be about a paste, with what the indexes know of each."""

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
    count = max(PER_SOURCE, limit)
    by_paste = index.bm25("text", paste.rare_words)
    by_message = index.bm25("text", paste.message_words)
    by_title = index.bm25("title", paste.message_words)
    hits = keywords.best(by_paste, count, *allowed)
    hits |= keywords.best(index.any_of([by_message, by_title]), count, *allowed)
    if paste.profile:
        by_fingerprint = (Occur.Must, index.tagged("fingerprint", [paste.profile.fingerprint]))
        by_sites = index.weighted_tags("site", paste.site_weights)
        by_error = index.any_of([index.bm25("errors", paste.message_words), by_sites])
        hits |= keywords.best(by_error, count, *allowed)
        hits |= keywords.best(
            index.any_of([by_paste, by_fingerprint[1]]), count, by_fingerprint, *allowed
        )
    if meaning:
        hits |= _by_meaning(meaning, keywords, by_paste, allowed)

    among = index.Among(hits)
    cards = [keywords.card(address) for _, address in hits.values()]
    digests = {failure.digest for card in cards for failure in card.failures}
    closeness = meaning.closeness(digests) if meaning else {}
    paste_scores = keywords.scores(by_paste, among)
    message_scores = keywords.scores(by_message, among)
    word_shares = keywords.scores(index.phrases(paste.word_shares), among)
    phrase_shares = keywords.scores(index.phrases(paste.phrase_shares), among)
    context_shares = keywords.scores(index.phrases(paste.context_shares), among)
    return [
        Candidate(
            card,
            paste_score=paste_scores.get(card.thread, 0.0),
            message_score=message_scores.get(card.thread, 0.0),
            word_share=word_shares.get(card.thread, 0.0),
            phrase_share=phrase_shares.get(card.thread, 0.0),
            context_share=context_shares.get(card.thread, 0.0),
            closeness=closeness,
        )
        for card in cards
    ]


def _by_meaning(
    meaning: Meaning, keywords: Keywords, by_paste: Query, allowed: list[Condition]
) -> Hits:
    hits: Hits = {}
    for count in NEIGHBOURS:
        nearest = meaning.nearest(count)
        hits = keywords.best(index.weighted_tags("digest", nearest), PER_SOURCE, *allowed)
        if len(hits) >= PER_SOURCE // 2 or len(nearest) < count:
            break
    return hits

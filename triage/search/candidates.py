"""Gathers the threads that may be about a paste, with what the indexes know of each."""

from collections import Counter
from collections.abc import Iterable, Sequence

from tantivy import Occur, Query

from triage.indexes import keywords as index
from triage.indexes.keywords import Hits, Keywords
from triage.indexes.vectors import VectorIndex
from triage.models import Digest
from triage.ranking.evidence import Candidate, Paste, share
from triage.search.results import Filters
from triage.vectors import Encoder

Condition = tuple[Occur, Query]
PER_SOURCE = 12
OF_OTHER_FAILURES = 3
NEIGHBOURS = (8, 128, 2048)  # more are asked for while filters leave too few


class Meaning:
    """A paste's place among the vectors of one model."""

    def __init__(self, text: str, vectors: VectorIndex, encoder: Encoder) -> None:
        self._vectors, self._floor = vectors, encoder.unrelated_cosine
        known = vectors.vectors_of([Digest.id_of(text)])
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
    hits = _by_words(paste, keywords, allowed, max(PER_SOURCE, limit))
    if meaning:
        hits |= _by_meaning(meaning, keywords, allowed)
    cards = [keywords.card(address) for _, address in hits.values()]
    digests = {failure.digest for card in cards for failure in card.failures}
    closeness = meaning.closeness(digests) if meaning else {}
    by_message = keywords.scores(index.terms("text", paste.message_words), hits)
    by_phrases = keywords.scores(index.phrases(paste.phrase_shares), hits)
    held = keywords.words_held([*paste.word_shares, *paste.context_shares], hits)
    return [
        Candidate(
            card,
            closeness,
            held[card.thread],
            share(paste.word_shares, held[card.thread]),
            share(paste.context_shares, held[card.thread]),
            by_message[card.thread],
            by_phrases[card.thread],
        )
        for card in cards
    ]


def _by_words(paste: Paste, keywords: Keywords, allowed: list[Condition], count: int) -> Hits:
    rare, message = keywords.affordable(paste.rare_words), keywords.affordable(paste.message_words)
    by_paste = index.bm25(text=rare)
    first = keywords.best(by_paste, count, *allowed)
    titles = {*rare, *paste.message_words}
    hits = first | keywords.best(index.bm25(text=message, title=titles), count, *allowed)
    if paste.profile is None:
        return hits
    by_sites = index.weighted_tags("site", paste.site_weights)
    by_error = index.any_of([index.bm25(errors=paste.message_words), by_sites])
    hits |= keywords.best(by_error, count, *allowed)
    for profile in [paste.profile, *paste.others]:
        most = count if profile is paste.profile else OF_OTHER_FAILURES
        hits |= keywords.best_tagged("fingerprint", profile.fingerprint, by_paste, most, *allowed)
    # A thread of the paste's own project may be about it in quite other words.
    projects = Counter(keywords.card(address).repository for _, address in first.values())
    for project, _ in projects.most_common(1):
        by_all = index.bm25(text={*rare, *message}, title=titles)
        hits |= keywords.best_tagged("repository", project, by_all, PER_SOURCE, *allowed)
    return hits


def _by_meaning(meaning: Meaning, keywords: Keywords, allowed: list[Condition]) -> Hits:
    hits: Hits = {}
    for count in NEIGHBOURS:
        nearest = meaning.nearest(count)
        hits = keywords.best(index.weighted_tags("digest", nearest), PER_SOURCE, *allowed)
        if len(hits) >= PER_SOURCE // 2 or len(nearest) < count:
            break
    return hits

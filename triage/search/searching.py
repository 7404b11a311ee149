from collections.abc import Sequence

from triage import models
from triage.dumps.values import storable
from triage.failures import MAX_PASTE_BYTES, Failure, read_failures
from triage.indexes.live import live
from triage.masking import mask_secrets
from triage.ranking.evidence import Candidate, Paste
from triage.ranking.features import compare_all
from triage.ranking.ranker import SAME, SIMILAR, Ranked, rank
from triage.ranking.reasons import reasons
from triage.search import elsewhere
from triage.search.answers import best_answers, group_answer, visible_threads
from triage.search.candidates import Meaning, conditions, gather
from triage.search.results import Filters, Match, NotReady, Outcome, PasteTooLarge, Result

NO_FILTERS = Filters()


def search(
    text: str,
    *,
    limit: int = 10,
    filters: Filters = NO_FILTERS,
    failure: int = 0,
    sees_private: bool = False,
) -> Outcome:
    """`failure` picks one of the paste's failures to search for; 0 is the primary one."""
    if len(text.encode(errors="replace")) > MAX_PASTE_BYTES:
        raise PasteTooLarge
    text = mask_secrets(storable(text))
    failures = read_failures(text)
    chosen = failures[failure:] if failure < len(failures) else failures
    paste, candidates = find_candidates(text, chosen, filters, sees_private, limit)
    ranked = rank(paste, compare_all(paste, candidates))
    results = _results(paste, ranked[:limit], sees_private)
    outcome = Outcome(text, failures, chosen[0] if chosen else None, results)
    same = [result.failure for result in results if result.match == "same" and result.failure]
    outcome.group_answer = next(filter(None, (group_answer(row.group) for row in same)), None)
    if outcome.searched and outcome.verdict != "known":
        outcome.missing_packages = elsewhere.missing_packages(outcome.searched, sees_private)
        outcome.github_search = elsewhere.github_search(outcome.searched)
    return outcome


def find_candidates(
    text: str, failures: Sequence[Failure], filters: Filters, sees_private: bool, limit: int
) -> tuple[Paste, list[Candidate]]:
    keywords, vectors = live.newest_keywords(), live.vectors
    if keywords is None:
        raise NotReady
    private = models.Repository.objects.filter(is_private=True).values_list("key", flat=True)
    allowed = conditions(filters, [] if sees_private else list(private))
    paste = Paste(text, failures, keywords.rarity, keywords.site_rarity)
    meaning = Meaning(paste.gist, *vectors) if vectors and paste.words else None
    return paste, gather(paste, keywords, meaning, allowed, limit)


def _results(paste: Paste, ranked: Sequence[Ranked], sees_private: bool) -> list[Result]:
    """From the database, so that a thread that was just deleted or made private is gone."""
    ids = [one.compared.card.thread for one in ranked]
    threads = visible_threads(sees_private).defer("body", "events").in_bulk(ids)
    shown = {threads[pk]: one for pk, one in zip(ids, ranked, strict=True) if pk in threads}
    rows = models.Failure.objects.filter(
        thread__in=ids, fingerprint__in={*map(_fingerprint, ranked)}
    )
    failures = {(row.thread_id, row.fingerprint): row for row in rows.select_related("group")}
    found = best_answers({thread: one.post for thread, one in shown.items()}, sees_private)
    results = [
        Result(
            thread=thread,
            failure=failures.get((thread.pk, _fingerprint(one))),
            match=_match(one.chance),
            score=round(one.chance, 4),
            reasons=reasons(paste, one.compared),
            answer=found[thread.pk].answer,
            unimported_links=found[thread.pk].unimported_links,
        )
        for thread, one in shown.items()
    ]
    _mark_twins(results)
    return results


def _fingerprint(one: Ranked) -> str:
    return one.compared.failure.profile.fingerprint if one.compared.failure else ""


def _mark_twins(results: Sequence[Result]) -> None:
    """A later report of the very same failure is a twin, unless it adds an answer."""
    first: dict[tuple[str, Match], Result] = {}
    for result in results:
        if result.failure:
            earlier = first.setdefault((result.failure.fingerprint, result.match), result)
            if earlier is not result and result.answer in (None, earlier.answer):
                result.twin_of = earlier.thread.name


def _match(chance: float) -> Match:
    return "same" if chance >= SAME else "similar" if chance >= SIMILAR else "related"

"""Labelled queries, asked of the base in the ways that the ranker has to get right."""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tantivy import Document, Index

from triage.failures import read_failures
from triage.indexes.documents import SCHEMA, documents
from triage.indexes.keywords import Keywords
from triage.indexes.live import live
from triage.models import Thread
from triage.ranking.evidence import Paste
from triage.ranking.features import Compared, compare_all
from triage.ranking.pairs import pair_features
from triage.ranking.words import ANALYZER, COMMON_WORDS, PRIOR_THREADS, words
from triage.search import Filters
from triage.search.candidates import Meaning, gather
from triage.search.searching import find_candidates

PROJECTS_FOR_A_WORD = 25
PROJECTS_FOR_A_SITE = 4


@dataclass
class Case:
    setting: str
    project: str
    paste: Paste
    compared: list[Compared]
    same: set[str]
    judged: set[str]


def name_of(candidate: Compared) -> str:
    return f"{candidate.card.repository}#{candidate.card.number}"


def cases_from(path: Path) -> dict[str, list[Case]]:
    """By the model that they fit."""
    live.refresh()
    models = defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        for model, case in _cases(json.loads(line)):
            models[model].append(case)
    return models


def _cases(query: dict[str, Any]) -> Iterator[tuple[str, Case]]:
    text, project, same = query["text"], query["repository"], set(query["same"])
    failures = read_failures(text)

    def asked(setting: str, text: str, failures: Any, *left_out: str) -> Case:
        filters = Filters(exclude_repositories=left_out)
        paste, candidates = find_candidates(text, failures, filters, True, 10)
        right = {name for name in same if name.partition("#")[0] not in left_out}
        compared = list(compare_all(paste, candidates))
        return Case(setting, project, paste, compared, right, same | set(query["different"]))

    whole = asked("whole", text, failures)
    if not failures:
        yield "question", replace(whole, setting="question")
        return
    yield "paste", whole
    yield "paste", asked("elsewhere", text, failures, project)
    yield "paste", _in_base_of_five(whole, text)
    yield "question", asked("question", failures[0].message[:200] or failures[0].name, [])
    yield "pair", _as_pairs(whole)


def _in_base_of_five(whole: Case, text: str) -> Case:
    """Five of the judged candidates, alone in an index of their own."""
    judged = [one for one in whole.compared if name_of(one) in whole.judged]
    five = random.Random(text).sample(judged, min(5, len(judged)))
    index = Index(SCHEMA)
    index.register_tokenizer("words", ANALYZER)
    with index.writer(heap_size=15_000_000, num_threads=1) as writer:
        for document in [Document(), *documents([one.card.thread for one in five])]:
            writer.add_document(document)
    index.reload()
    keywords = Keywords(index.searcher())
    paste = Paste(text, read_failures(text), keywords.rarity, keywords.site_rarity)
    meaning = Meaning(paste.gist, *live.vectors) if live.vectors else None
    compared = list(compare_all(paste, gather(paste, keywords, meaning, [], 10)))
    same = whole.same & set(map(name_of, five))
    return replace(whole, setting="five", paste=paste, compared=compared, same=same)


def _as_pairs(whole: Case) -> Case:
    mine = whole.paste.profile
    compared = [
        replace(one, features=pair_features(mine, one.failure.profile), context_share=0)
        for one in whole.compared
        if mine and one.failure and name_of(one) in whole.judged
    ]
    return replace(
        whole, setting="pair", compared=compared, same=whole.same & set(map(name_of, compared))
    )


def write_common_words() -> None:
    """Words and frames that many projects share, with how often they occur."""
    threads: Counter[str] = Counter()
    projects = defaultdict(set)
    ids = list(Thread.objects.values_list("pk", flat=True))
    for document in documents(ids):
        tags = [tag.partition(":")[::2] for tag in document["tags"]]
        found = {*words(document["text"][0]), *(value for kind, value in tags if kind == "site")}
        threads.update(found)
        projects[dict(tags)["repository"]] |= found
    spread = Counter(word for found in projects.values() for word in found)
    common = {
        word: round(count * PRIOR_THREADS / len(ids))
        for word, count in sorted(threads.items(), key=lambda pair: (-pair[1], pair[0]))
        if spread[word] >= (PROJECTS_FOR_A_SITE if ":" in word else PROJECTS_FOR_A_WORD)
    }
    COMMON_WORDS.write_text(
        json.dumps(common, indent=0, ensure_ascii=False) + "\n", encoding="utf-8"
    )

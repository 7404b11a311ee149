"""Fits the answer picker's weights, and scores the picker cross-validated by project.

    python -m benchmarks.fit_answers CORPUS LABELS [--extra LABELS] [--write]

CORPUS is a folder of dumps. Each line of LABELS reads
{"issue": "owner/name#12", "answers": [ids of the comments that solve it], "confirmed": true}.
"""

import argparse
import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from triage.answers import Answer, closers
from triage.answers.conversation import read_turns
from triage.answers.evidence import gather_facts
from triage.answers.model import WEIGHTS_FILE, Model, Weights, word_share
from triage.answers.picker import ScoredThread
from triage.dumps import read_dump
from triage.records import Comment, Thread

FOLDS = 10
REGULARISATION = 0.07
WORD_SCALE = 6.0  # lets words take larger weights than facts under one penalty
MIN_PROJECTS = 6  # keeps the names and jargon of single projects out of the weights
MIN_WEIGHT = 0.02
EXTRA_WEIGHT = 0.7
BARE_WEIGHT = 0.15


@dataclass(frozen=True)
class Case:
    thread: Thread
    maintainers: set[str]
    answers: list[int]
    confirmed: bool
    weight: float

    @property
    def fold(self) -> int:
        return zlib.crc32(self.thread.repository.encode()) % FOLDS


@dataclass(frozen=True)
class Example:
    case: Case
    facts: list[str]
    words: set[str]
    solves: bool
    weight: float


def read_corpus(folder: Path) -> dict[str, Thread]:
    threads: dict[str, Thread] = {}
    for path in sorted(folder.iterdir()):
        with path.open("rb") as stream:
            threads |= {r.name: r for r in read_dump(stream, path.name) if isinstance(r, Thread)}
    return threads


def read_cases(path: Path, threads: dict[str, Thread], weight: float) -> list[Case]:
    maintainers: dict[str, set[str]] = defaultdict(set)
    for thread in threads.values():
        maintainers[thread.repository] |= closers(thread)
    cases = []
    for label in map(json.loads, path.read_text().splitlines()):
        thread = threads[label["issue"]]
        known = maintainers[thread.repository]
        cases.append(Case(thread, known, label["answers"], label["confirmed"], weight))
    return cases


def bare(case: Case) -> Case:
    """The case as a text export has it: no roles, state, dates, events or reactions."""
    old = case.thread
    comments = [
        Comment(c.body, c.github_id, author=c.author, is_bot=c.is_bot) for c in old.comments
    ]
    thread = Thread(old.repository, old.number, author=old.author, comments=comments)
    return replace(case, thread=thread, maintainers=set(), weight=case.weight * BARE_WEIGHT)


def examples_of(case: Case) -> Iterator[Example]:
    turns = read_turns(case.thread, case.maintainers)
    for turn, facts in zip(turns, gather_facts(case.thread, turns), strict=True):
        solves = turn.comment.github_id in case.answers
        yield Example(case, facts, set(turn.words), solves, case.weight)


def fit_weights(examples: list[Example], targets: list[bool]) -> Weights:
    rows = [
        {f"facts:{fact}": 1.0 for fact in example.facts}
        | {f"words:{word}": WORD_SCALE * word_share(len(example.words)) for word in example.words}
        for example in examples
    ]
    uses = {
        (n, e.case.thread.repository) for e, row in zip(examples, rows, strict=True) for n in row
    }
    projects = Counter(name for name, _ in uses)
    vectorizer = DictVectorizer().fit([{n: 1 for n in projects if projects[n] >= MIN_PROJECTS}])
    fitted = LogisticRegression(C=REGULARISATION, max_iter=1000)
    fitted.fit(vectorizer.transform(rows), targets, [example.weight for example in examples])
    weights: dict[str, dict[str, float]] = {"facts": {}, "words": {}}
    strongest_first = sorted(zip(fitted.coef_[0], vectorizer.feature_names_, strict=True))[::-1]
    for weight, name in strongest_first:
        kind, _, key = name.partition(":")
        if abs(weight) >= MIN_WEIGHT:
            weights[kind][key] = round(float(weight) * (WORD_SCALE if kind == "words" else 1), 2)
    return Weights(round(float(fitted.intercept_[0]), 2), **weights)


def fit(examples: list[Example]) -> Model:
    solutions = [example for example in examples if example.solves]
    return Model(
        solves=fit_weights(examples, [example.solves for example in examples]),
        proven=fit_weights(solutions, [example.case.confirmed for example in solutions]),
    )


def figures(picks: list[tuple[Case, Answer | None]]) -> dict[str, float]:
    count: Counter[str] = Counter()
    for case, answer in picks:
        count.update(solved=bool(case.answers), confirmed=case.confirmed)
        if answer:
            right = case.thread.comments[answer.position].github_id in case.answers
            sure = answer.grade != "suggested"
            count.update(shown=1, right=right, sure=sure)
            count.update(sure_right=sure and right and case.confirmed)
    return {
        "threads": len(picks),
        "precision": round(count["right"] / count["shown"], 3),
        "recall": round(count["right"] / count["solved"], 3),
        "confirmed_precision": round(count["sure_right"] / count["sure"], 3),
        "confirmed_recall": round(count["sure_right"] / count["confirmed"], 3),
    }


def score(cases: list[Case], models: list[Model]) -> dict[str, float]:
    """Each case is picked by the model that was fitted without its project."""
    return figures(
        [(c, ScoredThread(c.thread, c.maintainers, models[c.fold]).answer()) for c in cases]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--extra", type=Path, help="more labels, which count for a little less")
    parser.add_argument("--write", action="store_true", help="replace the picker's weights")
    arguments = parser.parse_args()

    threads = read_corpus(arguments.corpus)
    cases = read_cases(arguments.labels, threads, 1.0)
    extra = read_cases(arguments.extra, threads, EXTRA_WEIGHT) if arguments.extra else []
    examples = [e for case in cases + extra for c in (case, bare(case)) for e in examples_of(c)]
    models = [fit([e for e in examples if e.case.fold != fold]) for fold in range(FOLDS)]
    print("labels", score(cases, models))
    print("labels, as bare text", score([bare(case) for case in cases], models))
    if extra:
        print("extra", score(extra, models))
    if arguments.write:
        weights = json.dumps(asdict(fit(examples)), indent=0, ensure_ascii=False)
        WEIGHTS_FILE.write_text(weights + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

"""Picks the answer among a thread's turns, and grades it."""

from collections.abc import Set
from dataclasses import dataclass, replace
from typing import Literal

from triage.answers.conversation import Turn, read_turns
from triage.answers.evidence import gather_facts
from triage.answers.fixes import announced_change, announced_version, closing_change
from triage.answers.model import Model, fitted_model
from triage.answers.roles import Role, role_of
from triage.answers.rules import has_failed, has_witness, is_plainly_confirmed, is_ruled_out
from triage.answers.wording import SUCCESS
from triage.records import Thread

RULES_VERSION = 3  # raise it when rules, cues or weights change, so that stored answers are redone
SHOW_FROM = 0.54
PROVEN_FROM = 0.62

Grade = Literal["fixed", "confirmed", "suggested"]


@dataclass(frozen=True, slots=True)
class Answer:
    position: int  # in the thread's comments
    role: Role
    grade: Grade
    score: float  # the chance that it solves the thread; 1 where a person chose it
    version: str = ""
    fix_url: str = ""


@dataclass(frozen=True, slots=True)
class Candidate:
    turn: Turn
    facts: list[str]
    score: float


class ScoredThread:
    """The scored turns that follow one question: the opening post, or a comment."""

    def __init__(
        self, thread: Thread, maintainers: Set[str], model: Model, question: int | None = None
    ) -> None:
        self.thread, self.maintainers, self.model = thread, maintainers, model
        self.turns = read_turns(thread, maintainers, question)
        self.candidates = [
            Candidate(turn, facts, model.solves.chance(facts, turn.words))
            for turn, facts in zip(self.turns, gather_facts(thread, self.turns), strict=True)
        ]

    def answer(self, excluded: Set[int] = frozenset()) -> Answer | None:
        allowed = [each for each in self.candidates if each.turn.position not in excluded]
        for candidate in allowed:
            if candidate.turn.comment.is_marked_answer:
                return self.graded(replace(candidate, score=1.0))
        likely = [c for c in allowed if c.score >= SHOW_FROM and not is_ruled_out(c.turn)]
        return self.graded(max(likely, key=lambda each: each.score)) if likely else None

    def graded(self, candidate: Candidate) -> Answer:
        thread, turn = self.thread, candidate.turn
        role = role_of(thread, turn.comment, self.maintainers)
        answer = Answer(turn.position, role, "suggested", candidate.score)
        closed_by = closing_change(thread)
        if not self._is_proven(candidate, bool(closed_by)):
            return replace(answer, fix_url=closed_by)
        announcements = self._announcements(turn)
        version = announced_version(thread, announcements)
        fix_url = closed_by or announced_change(thread, announcements)
        grade: Grade = "fixed" if version or fix_url else "confirmed"
        return replace(answer, grade=grade, version=version, fix_url=fix_url)

    def _is_proven(self, candidate: Candidate, closed_by_change: bool) -> bool:
        turn = candidate.turn
        if turn.comment.is_marked_answer or is_plainly_confirmed(turn):
            return True
        if has_failed(turn):
            return False
        announces_fix = "shipped" in turn.cues and turn.speaker == "maintainer"
        if announces_fix and (closed_by_change or announced_version(self.thread, [turn])):
            return True
        chance = candidate.score * self.model.proven.chance(candidate.facts, turn.words)
        return chance >= PROVEN_FROM and has_witness(turn, self.turns)

    def _announcements(self, answer: Turn) -> list[Turn]:
        """The answer if it tells of a fix in the project, and later maintainers' turns that do."""
        return [
            turn
            for turn in self.turns
            if "shipped" in turn.cues
            and (
                turn is answer or (turn.position > answer.position and turn.speaker == "maintainer")
            )
        ]


def pick_answer(
    thread: Thread,
    maintainers: Set[str] = frozenset(),
    *,
    question: int | None = None,
    rejected: Set[int] = frozenset(),
    pinned: int | None = None,
) -> Answer | None:
    """The comment that solves the opening post, or the error in the comment at `question`.

    `maintainers` are lower-case logins. `rejected` and `pinned` are positions that staff chose.
    """
    if pinned is not None:
        return _pinned_answer(thread, maintainers, pinned)
    if question is not None:
        return _answer_to_comment(thread, maintainers, question, rejected)
    return ScoredThread(thread, maintainers, fitted_model()).answer(rejected)


def maintainer_reply(thread: Thread, maintainers: Set[str], answer: Answer | None) -> int | None:
    """The position of a maintainer's most useful comment, unless the answer is a maintainer's."""
    if answer and answer.role == "maintainer":
        return None
    if all(role_of(thread, comment, maintainers) != "maintainer" for comment in thread.comments):
        return None
    replies = [
        candidate
        for candidate in ScoredThread(thread, maintainers, fitted_model()).candidates
        if role_of(thread, candidate.turn.comment, maintainers) == "maintainer"
        and not is_ruled_out(candidate.turn)
    ]
    return max(replies, key=lambda each: each.score).turn.position if replies else None


def _pinned_answer(thread: Thread, maintainers: Set[str], pinned: int) -> Answer:
    role = role_of(thread, thread.comments[pinned], maintainers)
    scored = ScoredThread(thread, maintainers, fitted_model())
    for candidate in scored.candidates:
        if candidate.turn.position == pinned:
            return scored.graded(replace(candidate, score=1.0))
    return Answer(pinned, role, "suggested", 1.0)  # a bot's comment, or a hidden one


def _answer_to_comment(
    thread: Thread, maintainers: Set[str], question: int, rejected: Set[int]
) -> Answer | None:
    whole = ScoredThread(thread, maintainers, fitted_model())
    asked = next((turn for turn in whole.turns if turn.position == question), None)
    if asked is None:  # a bot's log belongs to the thread's own problem
        return whole.answer(rejected)
    # The asker may have added their own fix to the comment.
    excluded = {*rejected} if asked.cues & SUCCESS else {*rejected, question}
    if _is_same_problem(asked):
        # A reporter who pastes the error again was not helped by what came before.
        if "failed" in asked.cues or asked.speaker == "asker":
            excluded.update(range(question))
        own = ScoredThread(thread, maintainers, whole.model, question).answer(excluded)
        answers = filter(None, [own, whole.answer(excluded)])
        return max(answers, key=lambda each: (each.grade != "suggested", each.score), default=None)
    # How the thread ended says nothing about another problem, nor does talk with someone else.
    comments = [replace(comment, is_marked_answer=False) for comment in thread.comments]
    aside = replace(thread, comments=comments, state="", closed_at=None, events=[])
    excluded.update(t.position for t in whole.turns if _is_for_another(t, asked))
    return ScoredThread(aside, maintainers, whole.model, question).answer(excluded)


def _is_same_problem(asked: Turn) -> bool:
    if "new_error" in asked.cues:
        return False
    if asked.speaker == "asker":
        return not asked.cues & SUCCESS
    return bool(asked.cues & {"me_too", "failed"})


def _is_for_another(turn: Turn, asked: Turn) -> bool:
    if turn.author == asked.author:
        return False
    return turn.addressee is not None and turn.addressee.position < asked.position

"""Picks and grades the answer."""

import re
from collections.abc import Set
from dataclasses import dataclass
from typing import Literal

from triage.answers.roles import Role, is_bot, role_of
from triage.records import Thread

RULES_VERSION = 1

Grade = Literal["fixed", "confirmed", "suggested"]

ADVICE = re.compile(r"(?i)\b(?:try|fixed|solved|should|need to|upgrade|install|ensure)\b")


@dataclass(frozen=True, slots=True)
class Answer:
    position: int
    role: Role
    grade: Grade
    score: float
    version: str = ""
    fix_url: str = ""


def pick_answer(
    thread: Thread,
    maintainers: Set[str] = frozenset(),
    *,
    question: int | None = None,
    rejected: Set[int] = frozenset(),
    pinned: int | None = None,
) -> Answer | None:
    for position, comment in enumerate(thread.comments):
        usable = position not in rejected and position != question and not is_bot(comment)
        if position == pinned or (pinned is None and usable and ADVICE.search(comment.body)):
            return Answer(position, role_of(thread, comment, maintainers), "suggested", 0.5)
    return None


def maintainer_reply(thread: Thread, maintainers: Set[str], answer: Answer | None) -> int | None:
    if answer and answer.role == "maintainer":
        return None
    roles = [role_of(thread, comment, maintainers) for comment in thread.comments]
    return roles.index("maintainer") if "maintainer" in roles else None

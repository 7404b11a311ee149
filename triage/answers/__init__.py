"""Which comment of a thread solves it, and how sure we can be."""

from triage.answers.picker import RULES_VERSION, Answer, maintainer_reply, pick_answer
from triage.answers.references import referenced_threads
from triage.answers.roles import closers, role_of

__all__ = [
    "RULES_VERSION",
    "Answer",
    "closers",
    "maintainer_reply",
    "pick_answer",
    "referenced_threads",
    "role_of",
]

"""What a search takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

from triage import models
from triage.failures import MAX_PASTE_BYTES, Failure

Match = Literal["same", "similar", "related"]
Verdict = Literal["known", "related", "unknown"]


class PasteTooLarge(Exception):
    def __init__(self) -> None:
        limit = round(MAX_PASTE_BYTES / 1e6)
        super().__init__(f"This paste is over {limit} MB. Send the part around the error.")


class NotReady(Exception):
    def __init__(self) -> None:
        super().__init__("The search index is still being built. Try again in a moment.")


@dataclass(frozen=True)
class Filters:
    repositories: Sequence[str] = ()
    exclude_repositories: Sequence[str] = ()
    labels: Sequence[str] = ()
    state: Literal["open", "closed"] | None = None
    has_answer: bool | None = None
    since: date | None = None
    until: date | None = None


@dataclass(frozen=True)
class QuotedComment:
    comment_id: int | None
    post: int  # its place in the thread
    url: str | None
    author: str
    body: str
    date: datetime | None


@dataclass(frozen=True)
class QuotedAnswer(QuotedComment):
    issue: str | None  # the thread that holds it; None for what staff wrote for a whole group
    role: Literal["maintainer", "reporter", "community", "unknown"]
    grade: Literal["fixed", "confirmed", "suggested"]
    version: str | None = None
    fix_url: str | None = None
    maintainer_reply: QuotedComment | None = None


@dataclass
class Result:
    thread: models.Thread  # with its repository, without its body
    failure: models.Failure | None  # the one that matched, with its group
    match: Match
    score: float
    reasons: list[str]
    answer: QuotedAnswer | None
    unimported_links: list[str] = field(default_factory=list)  # where it points for the answer
    twin_of: str | None = None  # the earlier result that reports just the same


@dataclass
class Outcome:
    text: str  # the paste as it was read, with secrets masked
    failures: list[Failure]  # primary first
    searched: Failure | None
    results: list[Result]
    group_answer: QuotedAnswer | None = None
    missing_packages: list[str] = field(default_factory=list)  # only when nothing is the same
    github_search: str | None = None  # likewise

    @property
    def verdict(self) -> Verdict:
        matches = {result.match for result in self.results}
        return "known" if "same" in matches else "related" if "similar" in matches else "unknown"

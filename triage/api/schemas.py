"""The shapes of the search API."""

from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, StringConstraints

from triage import failures, models
from triage.search.results import Filters, Match, Outcome, QuotedAnswer, Result, Verdict

Names = Annotated[list[Annotated[str, StringConstraints(max_length=255)]], Field(max_length=500)]


class Problem(BaseModel):
    detail: str | list[dict[str, Any]]


class SearchIn(BaseModel):
    text: str = Field(description="A log, a traceback, one line or a question.")
    limit: int = Field(10, ge=1, le=50)
    failure: int = Field(0, ge=0, description="Which of the text's failures to search for.")
    repositories: Names = []
    exclude_repositories: Names = []
    labels: Names = Field([], description="A thread must have all of them.")
    state: Literal["open", "closed"] | None = None
    has_answer: bool | None = None
    since: date | None = Field(None, description="Opened on or after this day.")
    until: date | None = Field(None, description="Opened on or before this day.")

    def filters(self) -> Filters:
        return Filters(**self.model_dump(exclude={"text", "limit", "failure"}))


class FrameOut(BaseModel):
    file: str
    function: str
    line: int | None
    package: str


class FailureOut(BaseModel, from_attributes=True):
    language: str
    type: str
    message: str
    fingerprint: str
    kind: Literal["cause", "wrapper", "fallout"]
    count: int
    frames: list[FrameOut] = Field(description="Outermost first.")

    @classmethod
    def of(cls, failure: failures.Failure) -> Self:
        return cls.model_validate(failure, from_attributes=True)


class StoredFailureOut(FailureOut):
    group: str | None = None
    failure_type: str | None = None

    @classmethod
    def stored(cls, row: models.Failure) -> Self:
        failure = cls.of(row.reading)
        if row.group:
            failure.group, failure.failure_type = row.group.pk, row.group.failure_type_id
        return failure


class ThreadOut(BaseModel):
    issue: str
    url: str | None
    title: str
    state: str | None = Field(description="Null when the source does not say.")
    answer: QuotedAnswer | None


def thread_fields(thread: models.Thread) -> dict[str, Any]:
    return {
        "issue": thread.name,
        "url": thread.url or None,
        "title": thread.title,
        "state": thread.state or None,
    }


class IssueOut(ThreadOut):
    failures: list[StoredFailureOut] = Field(description="Primary first.")


class ResultOut(ThreadOut):
    match: Match
    score: float = Field(description="The chance that it is the same failure.")
    reasons: list[str]
    group: str | None
    unimported_links: list[str] = Field(description="Threads that it points to for the answer.")

    @classmethod
    def of(cls, result: Result) -> Self:
        return cls(
            **thread_fields(result.thread),
            answer=result.answer,
            match=result.match,
            score=result.score,
            reasons=result.reasons,
            group=result.failure.group_id if result.failure else None,
            unimported_links=result.unimported_links,
        )


class SearchOut(BaseModel):
    verdict: Verdict
    failures: list[FailureOut] = Field(description="Primary first.")
    results: list[ResultOut]
    group_answer: QuotedAnswer | None = Field(description="What staff wrote for this failure.")
    missing_packages: list[str] = Field(description="Packages of the stack that are not imported.")
    github_search: str | None

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        return cls(
            verdict=outcome.verdict,
            failures=[FailureOut.of(failure) for failure in outcome.failures],
            results=[ResultOut.of(result) for result in outcome.results],
            group_answer=outcome.group_answer,
            missing_packages=outcome.missing_packages,
            github_search=outcome.github_search,
        )

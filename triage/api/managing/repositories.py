from datetime import datetime
from typing import Annotated, Any, Literal, Self

from django.http import HttpRequest
from ninja import Body, Query, Router, Status
from ninja.errors import HttpError
from pydantic import BaseModel, Field, StringConstraints

from triage.api.managing.fields import Id, Window
from triage.api.staff import problems
from triage.jobs.syncing import remove_repository, stop_syncing
from triage.models import Repository, Thread
from triage.pipeline.removing import delete_thread
from triage.pipeline.repositories import set_private
from triage.pipeline.rulings import rule_on_comment, set_maintainers
from triage.records import is_repository_name
from triage.search.answers import find_thread
from triage.search.managing import counted_repositories, voted_threads

router = Router(tags=["repositories"])

REPOSITORY = "/repositories/{owner}/{name}"
ISSUE = "/issues/{owner}/{name}/{number}"

Login = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_.\[\]-]{1,60}$")]


class RepositoryOut(BaseModel):
    name: str
    is_private: bool
    is_sample: bool
    maintainers: list[str]
    threads: int
    answered: int
    failures: int
    is_synced: bool
    synced_at: datetime | None = Field(description="When a sync last came to its end.")
    last_sync: int | None = Field(description="The id of its newest sync job.")

    @classmethod
    def of(cls, row: Any) -> Self:
        return cls(
            name=row.name,
            is_private=row.is_private,
            is_sample=row.is_sample,
            maintainers=sorted(row.listed_maintainers),
            threads=row.thread_count,
            answered=row.answered_count,
            failures=row.failure_count,
            is_synced=row.sync_cursor is not None,
            synced_at=row.synced_at,
            last_sync=row.last_sync,
        )


class RepositoryChanges(BaseModel, extra="forbid"):
    is_private: bool | None = None
    maintainers: list[Login] | None = Field(None, max_length=600)
    is_synced: Literal[False] | None = Field(None, description="To start, ask for a sync.")


class RulingIn(BaseModel):
    ruling: Literal["pinned", "rejected"] | None = Field(description="Null takes one back.")


class VotesOut(BaseModel):
    issue: str
    title: str
    helped: int
    wrong: int


@router.get("/repositories", response={200: list[RepositoryOut], **problems()})
def list_repositories(request: HttpRequest) -> list[RepositoryOut]:
    return [RepositoryOut.of(row) for row in counted_repositories()]


@router.patch(REPOSITORY, response={200: RepositoryOut, **problems(400, 404, 422)})
def change_repository(
    request: HttpRequest, owner: str, name: str, changes: Body[RepositoryChanges]
) -> RepositoryOut:
    repository = _repository(owner, name)
    if changes.is_private is not None:
        set_private(repository, changes.is_private)
    if changes.maintainers is not None:
        set_maintainers(repository, "\n".join(changes.maintainers))
    if changes.is_synced is False:
        stop_syncing(repository)
    return RepositoryOut.of(_repository(owner, name))


@router.delete(REPOSITORY, response={204: None, **problems(404)})
def delete_repository(request: HttpRequest, owner: str, name: str) -> Status[None]:
    """With all its threads. A tombstone keeps imports and syncs from bringing it back."""
    remove_repository(_repository(owner, name))
    return Status(204, None)


@router.delete(ISSUE, response={204: None, **problems(404, 422)})
def delete_issue(request: HttpRequest, owner: str, name: str, number: Id) -> Status[None]:
    """A tombstone keeps imports and syncs from bringing it back."""
    delete_thread(_thread(owner, name, number))
    return Status(204, None)


@router.put(ISSUE + "/posts/{post}/ruling", response={204: None, **problems(400, 404, 422)})
def rule_on_answer(
    request: HttpRequest, owner: str, name: str, number: Id, post: Id, verdict: Body[RulingIn]
) -> Status[None]:
    """Pins a comment as the answer, or rejects it. The first comment is post 1."""
    comment = _thread(owner, name, number).comments.filter(post=post).first()
    if comment is None:
        raise HttpError(404, "This thread has no such comment.")
    rule_on_comment(comment, verdict.ruling or "")
    return Status(204, None)


@router.get("/votes", response={200: list[VotesOut], **problems(422)})
def list_votes(request: HttpRequest, window: Query[Window]) -> list[VotesOut]:
    """Clicks on "This helped" and "Wrong match" by thread, the most often wrong first."""
    threads = voted_threads().order_by("-wrong", "-pk")[window.rows()]
    return [VotesOut(issue=t.name, title=t.title, helped=t.helped, wrong=t.wrong) for t in threads]


def _repository(owner: str, name: str) -> Repository:
    key = f"{owner}/{name}".lower()
    if is_repository_name(key) and (found := counted_repositories().filter(key=key).first()):
        return found
    raise HttpError(404, "This repository is not imported.")


def _thread(owner: str, name: str, number: int) -> Thread:
    if thread := find_thread(f"{owner}/{name}", number, sees_private=True):
        return thread
    raise HttpError(404, "This thread is not imported.")

"""What the home page and a thread's page read."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils import timezone

from triage import records
from triage.answers.roles import is_bot, role_of
from triage.indexes.live import live
from triage.models import Comment, Failure, Job, Repository, Thread, Vector
from triage.search.answers import Found, best_answers, own_answers


@dataclass(frozen=True)
class Readiness:
    """Why a search may give less now than it will later."""

    is_importing: bool
    is_indexing: bool
    model_error: str


@dataclass(frozen=True)
class Reply:
    comment: Comment
    role: str  # "bot", or a role of an answer's author
    answers: list[int]  # the posts that it solves


@dataclass(frozen=True)
class Conversation:
    found: Found  # the answer to the opening post
    replies: list[Reply]
    failures: list[Failure]


def readiness() -> Readiness:
    is_due = Q(state=Job.State.QUEUED, due_at__lte=timezone.now())
    to_embed = Vector.objects.filter(space__is_active=True, data=None)
    return Readiness(
        is_importing=Job.objects.filter(Q(state=Job.State.RUNNING) | is_due).exists(),
        is_indexing=not live.is_ready or (not live.model_error and to_embed.exists()),
        model_error=live.model_error,
    )


def visible_repositories(sees_private: bool) -> QuerySet[Repository]:
    return Repository.objects.filter(Q() if sees_private else Q(is_private=False)).order_by("key")


def sample_threads() -> QuerySet[Thread]:
    samples = Repository.objects.filter(is_sample=True, is_private=False)
    return (
        Thread.objects.filter(repository__in=samples)
        .select_related("repository")
        .order_by("number", "repository")
    )


def conversation(thread: Thread, sees_private: bool) -> Conversation:
    answered = defaultdict(list)
    for (_, post), answer in sorted(own_answers([thread]).items()):
        answered[answer.post].append(post)
    comments = list(thread.comments.all())
    roles = _roles(thread, [comment.as_record() for comment in comments])
    return Conversation(
        found=best_answers({thread: 0}, sees_private)[thread.pk],
        replies=[Reply(c, role, answered[c.post]) for c, role in zip(comments, roles, strict=True)],
        failures=list(thread.failures.all()),
    )


def _roles(thread: Thread, comments: list[records.Comment]) -> list[str]:
    repository = thread.repository
    maintainers = repository.all_maintainers()
    opening = records.Thread(repository.name, thread.number, author=thread.author)
    return ["bot" if is_bot(one) else role_of(opening, one, maintainers) for one in comments]

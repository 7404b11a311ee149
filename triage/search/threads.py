"""What the home page and a thread's page read."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils import timezone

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
class Conversation:
    found: Found  # the answer to the opening post
    comments: list[Comment]
    answered_posts: dict[int, list[int]]  # by the place of the comment that answers them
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
    return Conversation(
        found=best_answers({thread: 0}, sees_private)[thread.pk],
        comments=list(thread.comments.all()),
        answered_posts=dict(answered),
        failures=list(thread.failures.all()),
    )

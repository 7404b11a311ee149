"""What the staff's pages and API list."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count, Max, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from triage.models import Answer, Failure, Job, Repository, Space, Thread, Token


def counted_repositories() -> QuerySet[Repository]:
    """Each with `thread_count`, `answered_count`, `failure_count` and the id `last_sync`."""
    syncs = Job.objects.filter(repository_key=OuterRef("key")).order_by("-pk")
    return Repository.objects.order_by("key").annotate(
        thread_count=_count(Thread.objects.all(), "repository"),
        answered_count=_count(Answer.objects.filter(post=0), "thread__repository"),
        failure_count=_count(Failure.objects.all(), "repository"),
        last_sync=Subquery(syncs.values("pk")[:1]),
    )


def with_last_syncs(repositories: QuerySet[Any]) -> list[tuple[Repository, Job | None]]:
    jobs = Job.objects.defer("report").in_bulk({row.last_sync for row in repositories} - {None})
    return [(row, jobs.get(row.last_sync)) for row in repositories]


def notable_jobs() -> QuerySet[Job]:
    """Without the scheduled syncs that went well, which would crowd the others out."""
    return Job.objects.exclude(is_scheduled=True, state=Job.State.DONE).order_by("-pk")


def voted_threads() -> QuerySet[Any]:
    """Each with the counts `helped` and `wrong`, and the time `last_vote`."""
    threads = Thread.objects.filter(votes__isnull=False).select_related("repository")
    return threads.only("title", "number", "repository__name").annotate(
        helped=Count("votes", filter=Q(votes__helped=True)),
        wrong=Count("votes", filter=Q(votes__helped=False)),
        last_vote=Max("votes__created_at"),
    )


def model_errors() -> list[str]:
    return list(Space.objects.exclude(error="").values_list("error", flat=True))


def token_holders(manager: Any) -> QuerySet[User]:
    """Whose tokens this user may see, issue and revoke."""
    return User.objects.all() if manager.is_superuser else User.objects.filter(pk=manager.pk)


def managed_tokens(manager: Any) -> QuerySet[Token]:
    return Token.objects.filter(user__in=token_holders(manager)).select_related("user")


def _count(rows: QuerySet[Any], repository: str) -> Coalesce:
    ours = rows.filter(**{repository: OuterRef("pk")}).order_by().values(repository)
    return Coalesce(Subquery(ours.annotate(count=Count("*")).values("count")), 0)

"""Groups as rows of a list."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.db.models import Count, Exists, F, Max, Min, OuterRef, QuerySet

from triage import failures
from triage.models import Failure, Group, Member, Repository
from triage.search.browsing.scope import Scope
from triage.search.sightings import type_names

MAX_TITLE = 160


@dataclass
class GroupRow:
    group: Group
    failure: failures.Failure  # the first that this reader can see
    thread_title: str  # of that failure
    type_name: str
    has_answer: bool
    months: Counter[int | None] = field(default_factory=Counter)
    repositories: Counter[str] = field(default_factory=Counter)
    days: list[date] = field(default_factory=list)
    note: str = ""

    @property
    def title(self) -> str:
        title = ": ".join(filter(None, [self.failure.name, self.failure.template]))
        return self.group.given_name or (title[:MAX_TITLE] + "…" * (len(title) > MAX_TITLE))

    @property
    def site(self) -> str:
        """What tells it from other groups with the same message."""
        if not self.failure.is_generic:
            return ""
        if not self.failure.frames:
            return self.thread_title[:MAX_TITLE] if self.reports == 1 else ""
        frame = self.failure.frames[-1]
        return " in ".join(filter(None, [frame.function, frame.path or frame.file]))[:MAX_TITLE]

    @property
    def reports(self) -> int:
        return self.months.total()

    @property
    def first(self) -> date | None:
        return min(self.days, default=None)

    @property
    def last(self) -> date | None:
        return max(self.days, default=None)

    @property
    def commonest_repositories(self) -> list[str]:
        return sorted(self.repositories, key=lambda name: (-self.repositories[name], name))


def groups_by_size(members: QuerySet[Member], at_least: int = 1) -> QuerySet[Member, Any]:
    """Pairs of a group's id and its size."""
    sizes = members.values_list("group").annotate(size=Count("*"))
    return sizes.filter(size__gte=at_least).order_by("-size", "group_id")


def group_rows(ids: Sequence[str], scope: Scope) -> list[GroupRow]:
    """In the order given. Filters narrow the counts, but an answer anywhere is an answer."""
    rows = _uncounted(ids, scope.unfiltered())
    members = scope.members().filter(group__in=rows)
    for group, month, count, *days in members.values_list("group", "month").annotate(
        n=Count("*"), first=Min("day"), last=Max("day")
    ):
        rows[group].months[month] = count
        rows[group].days += filter(None, days)
    counts = list(members.values_list("group", "repository").annotate(n=Count("*")))
    repositories = Repository.objects.filter(pk__in={row[1] for row in counts})
    names = dict(repositories.values_list("pk", "name"))
    for group, repository, count in counts:
        rows[group].repositories[names.get(repository, "")] = count
    return [rows[pk] for pk in ids if pk in rows and rows[pk].reports]


def _uncounted(ids: Sequence[str], scope: Scope) -> dict[str, GroupRow]:
    visible = scope.members()
    firsts = dict(visible.filter(group__in=ids).values_list("group").annotate(Min("failure")))
    readings = (
        Failure.objects.only("data").annotate(title=F("thread__title")).in_bulk(firsts.values())
    )
    answered = Exists(visible.filter(group=OuterRef("pk"), is_answered=True))
    groups = list(Group.objects.filter(pk__in=firsts).annotate(is_answered=answered))
    names = type_names(scope.sees_private, {group.failure_type_id or "" for group in groups})
    return {
        group.pk: GroupRow(
            group,
            readings[firsts[group.pk]].reading,
            readings[firsts[group.pk]].title,
            names.get(group.failure_type_id or "", ""),
            group.is_answered or bool(group.answer),
        )
        for group in groups
        if firsts[group.pk] in readings
    }

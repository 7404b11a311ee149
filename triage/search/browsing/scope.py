"""What a reader may see, and has filtered for."""

from dataclasses import dataclass
from datetime import date
from typing import Self

from django.db.models import Count, Q, QuerySet

from triage.models import Member, Repository
from triage.search.sightings import visible_members

SUGGESTIONS = 200


@dataclass(frozen=True)
class Scope:
    sees_private: bool
    repository: str = ""
    package: str = ""
    since: date | None = None
    until: date | None = None

    def unfiltered(self) -> Self:
        return type(self)(self.sees_private)

    def members(self) -> QuerySet[Member]:
        named = Repository.objects.filter(key=self.repository.lower())
        filters = {
            "repository__in": named if self.repository else None,
            "package": self.package or None,
            "day__gte": self.since,
            "day__lte": self.until,
        }
        chosen = {lookup: value for lookup, value in filters.items() if value is not None}
        return visible_members(self.sees_private).filter(**chosen)

    def reports(self) -> QuerySet[Member]:
        """Leaves out wrappers and fallout, which would count one crash several times."""
        return self.members().filter(is_cause=True)

    def repository_names(self) -> list[str]:
        visible = Repository.objects.filter(Q() if self.sees_private else Q(is_private=False))
        return list(visible.order_by("key").values_list("name", flat=True)[: SUGGESTIONS * 5])


def commonest(members: QuerySet[Member], by: str, limit: int) -> list[tuple[str, int]]:
    counted = members.values_list(by).annotate(count=Count("*")).order_by("-count", by)
    return [(name, count) for name, count in counted[: limit + 1] if name][:limit]

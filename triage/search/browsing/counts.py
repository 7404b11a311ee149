"""Totals, and reports by month and by failure type."""

from dataclasses import dataclass
from datetime import date

from django.db.models import Count, Max, Min, Q, QuerySet

from triage.clusters.catalogue import OTHER, known_types
from triage.models import Member
from triage.search.sightings import type_names

ANSWERED = Count("is_answered", filter=Q(is_answered=True))


@dataclass(frozen=True)
class Tally:
    reports: int = 0
    answered: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.reports + other.reports, self.answered + other.answered)

    @property
    def answered_percent(self) -> int:
        return round(100 * self.answered / self.reports) if self.reports else 0


@dataclass(frozen=True)
class Totals:
    tally: Tally
    months: dict[int, Tally]  # without the reports that have no date
    first: date | None
    last: date | None
    repositories: int


@dataclass(frozen=True)
class TypeRow:
    id: str
    name: str
    meaning: str
    tally: Tally


def totals(members: QuerySet[Member]) -> Totals:
    rows = list(
        members.values_list("month").annotate(Min("day"), Max("day"), n=Count("*"), a=ANSWERED)
    )
    tallies = {month: Tally(reports, answered) for month, _, _, reports, answered in rows}
    days = [day for row in rows for day in row[1:3] if day]
    return Totals(
        tally=sum(tallies.values(), Tally()),
        months={month: tally for month, tally in tallies.items() if month is not None},
        first=min(days, default=None),
        last=max(days, default=None),
        repositories=members.values("repository").distinct().count(),
    )


def group_count(members: QuerySet[Member]) -> int:
    return members.values("group").distinct().count()


def types_by_size(members: QuerySet[Member], sees_private: bool) -> list[TypeRow]:
    """The catch-all comes last, however large."""
    names = type_names(sees_private)
    rows = [
        TypeRow(pk, names[pk], meaning_of(pk), Tally(reports, answered))
        for pk, reports, answered in members.values_list("failure_type").annotate(
            n=Count("*"), a=ANSWERED
        )
        if pk in names
    ]
    return sorted(rows, key=lambda row: (row.id == OTHER, -row.tally.reports, row.name, row.id))


def meaning_of(type_id: str) -> str:
    known = known_types().get(type_id)
    return known.meaning if known else ""

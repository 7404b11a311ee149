"""What is new or rising, in the days up to the latest report: a base need not be up to date."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from django.db.models import Count, Q

from triage.search.browsing.listing import GroupRow, group_rows, groups_by_size
from triage.search.browsing.scope import Scope

DAYS = 90
SHOWN = 5
CANDIDATES = 500
RISE = 2


@dataclass(frozen=True)
class Trends:
    new: list[GroupRow]
    rising: list[GroupRow]
    days: int = DAYS


def trends(scope: Scope, last: date) -> Trends:
    start, earlier = _before(last, DAYS), _before(last, 2 * DAYS)
    lately = scope.reports().filter(month__gte=start.year * 12 + start.month - 1, day__gt=start)
    recent = dict(groups_by_size(lately)[:CANDIDATES])
    past = replace(scope, since=None).reports().filter(group__in=recent, day__lte=start)
    before = dict(past.values_list("group").annotate(n=Count("day", filter=Q(day__gt=earlier))))
    new = [group for group in recent if group not in before][:SHOWN]
    risen = [group for group in before if recent[group] >= RISE * max(before[group], 1)]
    rising = sorted(risen, key=lambda group: (before[group] - recent[group], group))[:SHOWN]
    rows = group_rows([*new, *rising], scope)
    for row in rows:
        if (pk := row.group.pk) in before:
            row.note = f"{recent[pk]:,} reports, up from {before[pk]:,}"
    return Trends([row for row in rows if not row.note], [row for row in rows if row.note])


def _before(day: date, days: int) -> date:
    return max(day, date.min + timedelta(days)) - timedelta(days)

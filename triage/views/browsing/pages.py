"""From the overview to a failure type, and on to a group."""

from dataclasses import replace
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from triage.search.browsing import counts, groups
from triage.search.browsing.decisions import decisions_about, told
from triage.search.browsing.listing import group_rows, groups_by_size
from triage.search.browsing.scope import SUGGESTIONS, commonest
from triage.search.browsing.trends import trends
from triage.search.sightings import type_names
from triage.views.browsing.charts import timeline, with_sparklines
from triage.views.browsing.filters import FilterForm, page_of

TYPES_PER_PAGE = 30
GROUPS_PER_PAGE = 30
THREADS_PER_PAGE = 30
COMMONEST = 8
RECENT_DECISIONS = 5


@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    filters = FilterForm(request)
    scope, reports = filters.scope, filters.scope.reports()
    totals = counts.totals(reports)
    types = counts.types_by_size(reports, scope.sees_private)
    context = {
        "filters": filters,
        "totals": totals,
        "timeline": timeline(totals.months),
        "group_count": counts.group_count(reports),
        "page": page_of(request, types, TYPES_PER_PAGE),
        "largest": max((row.tally.reports for row in types), default=0),
        "packages": commonest(replace(scope, package="").members(), "package", SUGGESTIONS),
    }
    if totals.last:
        lately = trends(scope, totals.last)
        context |= {
            "days": lately.days,
            "new": with_sparklines(lately.new),
            "rising": with_sparklines(lately.rising),
        }
    return render(request, "browsing/overview.html", context)


@require_safe
def type_page(request: HttpRequest, pk: str) -> HttpResponse:
    filters = FilterForm(request)
    scope = filters.scope
    if (failure_type := groups.find_type(pk, scope)) is None:
        raise Http404
    if failure_type.pk != pk:
        return redirect(failure_type.get_absolute_url() + filters.query)
    reports = scope.reports().filter(failure_type=failure_type)
    totals = counts.totals(reports)
    page = page_of(request, groups_by_size(reports), GROUPS_PER_PAGE)
    context = {
        "filters": filters,
        "failure_type": failure_type,
        "name": type_names(scope.sees_private, [pk])[pk],
        "meaning": counts.meaning_of(pk),
        "totals": totals,
        "timeline": timeline(totals.months),
        "group_count": page.paginator.count,
        "page": page,
        "rows": with_sparklines(group_rows([id_ for id_, _ in page], scope), totals.months),
        "packages": commonest(reports, "package", SUGGESTIONS),
    }
    return render(request, "browsing/type.html", context | _for_staff(request, pk))


@require_safe
def group_page(request: HttpRequest, pk: str) -> HttpResponse:
    filters = FilterForm(request)
    scope = filters.scope.unfiltered()
    if (group := groups.find_group(pk, scope)) is None:
        raise Http404
    if group.pk != pk:
        return redirect(group.get_absolute_url() + filters.query)
    members = scope.members().filter(group=group)
    rows, failure = group_rows([pk], scope), groups.representative(members)
    if not (rows and failure):
        raise Http404
    totals = counts.totals(members)
    listed = groups.newest_first(filters.scope.members().filter(group=group))
    context = {
        "filters": filters,
        "group": group,
        "row": rows[0],
        "failure": failure,
        "totals": totals,
        "timeline": timeline(totals.months),
        "answers": groups.best_answers(group, scope),
        "packages": groups.packages_in(members, failure).items(),
        "repositories": rows[0].repositories.most_common(COMMONEST),
        "page": page_of(request, groups.with_threads(listed), THREADS_PER_PAGE),
        "related": with_sparklines(groups.related_groups(group, failure, scope)),
    }
    return render(request, "browsing/group.html", context | _for_staff(request, pk))


def _for_staff(request: HttpRequest, pk: str) -> dict[str, Any]:
    if not request.user.is_staff:
        return {}
    return {
        "type_choices": groups.type_choices(),
        "decisions": told(decisions_about(pk)[:RECENT_DECISIONS]),
    }

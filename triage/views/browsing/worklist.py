"""The worklist, as a page and as CSV."""

import csv
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from more_itertools import chunked

from triage.search.browsing import worklist
from triage.search.browsing.listing import GroupRow, group_rows
from triage.search.browsing.scope import Scope
from triage.views.browsing.charts import with_sparklines
from triage.views.browsing.filters import FilterForm, page_of

PER_PAGE = 25
CSV_BATCH = 500
TWINS, AFTER_FIX = "solved-twins", "after-fix"
FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


@dataclass(frozen=True)
class Section:
    title: str
    explanation: str
    find: Callable[[Scope], QuerySet[Any, Any]]


SECTIONS = {
    "unanswered": Section(
        "Frequent, with no answer",
        "Groups reported at least twice, in which no thread has an answer.",
        worklist.unanswered,
    ),
    TWINS: Section(
        "Open, with a solved twin",
        "Open issues whose failure was solved in another thread, each with a reply to copy.",
        worklist.open_with_solved_twin,
    ),
    AFTER_FIX: Section(
        "Back after a fix",
        "Groups reported again in a repository since it last fixed them. "
        "Some of the reporters may only need to upgrade.",
        worklist.reported_after_fix,
    ),
}
GROUP_COLUMNS = [
    "group", "failure_type", "reports", "note", "repositories", "first_seen", "last_seen", "url",
]  # fmt: skip
TWIN_COLUMNS = ["issue", "title", "url", "solved_in", "reply", "group_url"]


@require_safe
def page(request: HttpRequest, name: str = "unanswered") -> HttpResponse:
    filters, section = FilterForm(request), _section(name)
    found = page_of(request, section.find(filters.scope), PER_PAGE)
    context = {"filters": filters, "sections": SECTIONS, "name": name, "section": section}
    if name == TWINS:
        context["twins"] = worklist.twins(list(found))
    else:
        context["rows"] = with_sparklines(_groups(name, list(found), filters.scope))
    return render(request, "browsing/worklist.html", context | {"page": found})


@require_safe
def as_csv(request: HttpRequest, name: str) -> HttpResponse:
    scope = FilterForm(request).scope
    found = list(_section(name).find(scope))
    response = HttpResponse(
        "\N{BYTE ORDER MARK}",  # Excel reads UTF-8 only after one
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{name}.csv"'},
    )
    writer = csv.writer(response, quoting=csv.QUOTE_ALL)
    writer.writerow(TWIN_COLUMNS if name == TWINS else GROUP_COLUMNS)
    for some in chunked(found, CSV_BATCH):
        for cells in _cells(request, name, some, scope):
            writer.writerow(map(_as_text, cells))
    return response


def _section(name: str) -> Section:
    if name not in SECTIONS:
        raise Http404
    return SECTIONS[name]


def _groups(name: str, sizes: Sequence[tuple[str, int]], scope: Scope) -> list[GroupRow]:
    counts = dict(sizes)
    rows = group_rows(list(counts), scope)
    for row in rows if name == AFTER_FIX else ():
        row.note = f"{counts[row.group.pk]:,} since the fix"
    return rows


def _cells(
    request: HttpRequest, name: str, found: list[Any], scope: Scope
) -> Iterator[list[object]]:
    absolute = request.build_absolute_uri
    if name == TWINS:
        for twin in worklist.twins(found):
            thread, url = twin.thread, absolute(twin.group.get_absolute_url())
            yield [thread.name, thread.title, thread.url, twin.answer.issue, twin.reply, url]
    else:
        for row in _groups(name, found, scope):
            repositories, url = " ".join(row.commonest_repositories), row.group.get_absolute_url()
            seen = row.first, row.last
            yield [
                row.title,
                row.type_name,
                row.reports,
                row.note,
                repositories,
                *seen,
                absolute(url),
            ]


def _as_text(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell

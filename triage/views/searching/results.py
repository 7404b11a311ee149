"""A search. The paste lives in the request and the page alone."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from triage.access import searches_too_often
from triage.search import NotReady, Outcome, PasteTooLarge, search
from triage.search.answers import visible_threads
from triage.search.threads import readiness, visible_repositories
from triage.shortening import shortened
from triage.views.searching.cards import cards, choices
from triage.views.searching.forms import FILTERS, SearchForm
from triage.views.searching.home import PASTE_LIMIT, paste_page

MAX_SUGGESTIONS = 200
NOTHING_PASTED = "There is nothing to search for yet. Paste an error, or choose a log file."
TOO_OFTEN = "That is too many searches in one minute. Your paste is still here: try again shortly."

View = Callable[[HttpRequest], HttpResponse]


def takes_paste(view: View) -> View:
    """Checks the size before the CSRF token, because finding the token parses the whole body."""
    protected = csrf_protect(view)

    @csrf_exempt
    @never_cache
    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            return redirect("home")
        try:
            if int(request.META.get("CONTENT_LENGTH") or 0) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
                raise PasteTooLarge
            return protected(request)
        except PasteTooLarge as error:
            return paste_page(request, str(error), status=413)

    return guarded


@takes_paste
def search_for_paste(request: HttpRequest) -> HttpResponse:
    return results_page(request, SearchForm(request.POST, request.FILES))


def results_page(
    request: HttpRequest, form: SearchForm, status: int = 200, **extra: Any
) -> HttpResponse:
    text = form.paste()
    if not text.strip():
        return paste_page(request, NOTHING_PASTED, status=400)
    if searches_too_often(request):
        return paste_page(request, TOO_OFTEN, text, status=429)
    sees_private = request.user.is_authenticated
    try:
        outcome = search(
            text,
            filters=form.filters(),
            failure=form.options().get("failure", 0),
            sees_private=sees_private,
        )
    except NotReady as error:
        return paste_page(request, str(error), text, status=503)
    context = _findings(outcome, sees_private) | _controls(form, outcome, sees_private) | extra
    return render(request, "searching/results.html", context, status=status)


def _findings(outcome: Outcome, sees_private: bool) -> dict[str, Any]:
    carried = shortened(outcome.text, outcome.failures)
    current, others = choices(outcome, carried)
    shown, near_misses = cards(outcome, sees_private)
    return {
        "outcome": outcome,
        "searched": outcome.searched,
        "text": carried,
        "is_shortened": carried != outcome.text,
        "current": current,
        "causes": [one for one in others if one.failure.kind == "cause"],
        "noise": [one for one in others if one.failure.kind != "cause"],
        "cards": shown,
        "near_misses": near_misses,
        "is_empty": not outcome.results and not visible_threads(sees_private).exists(),
        "readiness": readiness(),
    }


def _controls(form: SearchForm, outcome: Outcome, sees_private: bool) -> dict[str, Any]:
    repositories = visible_repositories(sees_private).values_list("name", flat=True)
    labels = {label for result in outcome.results for label in result.thread.labels or ()}
    return {
        "form": form,
        "filters": {name: value for name, value in form.options().items() if name in FILTERS},
        "repositories": repositories[:MAX_SUGGESTIONS],
        "labels": sorted(labels)[:MAX_SUGGESTIONS],
        "limit": PASTE_LIMIT,
    }

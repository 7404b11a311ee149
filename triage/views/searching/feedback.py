"""Votes and shared searches. Their buttons belong to the results page's one form."""

from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from triage.access import is_over_limit
from triage.models import Repository, SavedSearch
from triage.pipeline import feedback
from triage.search.answers import visible_threads
from triage.views.searching.forms import SearchForm, VoteForm
from triage.views.searching.results import results_page, takes_paste

VOTES_PER_MINUTE = 30
SAVES_PER_MINUTE = 10
TOO_MANY_SAVES = "This search was not saved: that is too many in one minute. Try again shortly."


@takes_paste
def vote(request: HttpRequest) -> HttpResponse:
    """A script sends the vote alone. Without one the paste comes too, and gets its results back."""
    ballot = VoteForm(request.POST)
    if not ballot.is_valid() or len(ballot.changed_data) != 1:
        raise BadRequest("A vote names one thread.")
    choice = ballot.changed_data[0]
    threads = visible_threads(request.user.is_authenticated)
    thread = get_object_or_404(threads, pk=ballot.cleaned_data[choice])
    is_counted = not is_over_limit(request, "vote", VOTES_PER_MINUTE)
    if is_counted:
        feedback.vote(thread, helped=choice == "helped")
    if "text" not in request.POST:
        return HttpResponse(status=204 if is_counted else 429)
    status = 200 if is_counted else 429
    form = SearchForm(request.POST)
    return results_page(request, form, status, voted_on=thread.pk, is_counted=is_counted)


@takes_paste
def save_search(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.POST)
    text = form.paste()
    if not text.strip():
        return results_page(request, form)
    if is_over_limit(request, "save", SAVES_PER_MINUTE):
        return results_page(request, form, status=429, refusal=TOO_MANY_SAVES)
    options = {name: str(value) for name, value in form.options().items()}
    return redirect("saved_search", feedback.save_search(text, options).key)


@require_safe
@never_cache
def saved_search(request: HttpRequest, key: str) -> HttpResponse:
    """Searches again, so a colleague gets today's results and only what they may see."""
    saved = get_object_or_404(SavedSearch, key=key)
    data = saved.options | {"text": saved.text}
    private = Repository.objects.filter(is_private=True, key=data.get("repository", "").lower())
    if not request.user.is_authenticated and private.exists():
        del data["repository"]
    link = request.build_absolute_uri(settings.SITE_URL + request.path)
    return results_page(request, SearchForm(data), saved_at=saved.created_at, link=link)

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from triage.access import staff_required
from triage.models import Thread
from triage.pipeline.removing import delete_thread
from triage.pipeline.rulings import rule_on_comment
from triage.rendering import all_to_html
from triage.search.answers import find_thread
from triage.search.sightings import sightings
from triage.search.threads import conversation

RENDERING_SECONDS = 2
RULINGS = {
    "pinned": "The comment is pinned as the answer.",
    "rejected": "The comment will not be shown as the answer.",
    "": "Your ruling is taken back.",
}


@require_safe
def thread_page(request: HttpRequest, owner: str, name: str, number: int) -> HttpResponse:
    thread = _thread(request, owner, name, number)
    talk = conversation(thread, request.user.is_authenticated)
    groups = [row.group_id for row in talk.failures if row.group_id]
    seen = sightings(groups, request.user.is_authenticated)
    texts = [thread.body or "", *(reply.comment.body for reply in talk.replies)]
    opening, *bodies = all_to_html(texts, RENDERING_SECONDS)
    context = {
        "thread": thread,
        "found": talk.found,
        "failures": [(row, seen.get(row.group_id or "")) for row in talk.failures],
        "opening": opening,
        "replies": zip(talk.replies, bodies, strict=True),
        "missing_comments": max((thread.comment_count or 0) - len(talk.replies), 0),
    }
    return render(request, "searching/thread.html", context)


@staff_required
@require_POST
def rule(request: HttpRequest, owner: str, name: str, number: int, post: int) -> HttpResponse:
    thread = _thread(request, owner, name, number)
    ruling = request.POST.get("ruling")
    if ruling is None or ruling not in RULINGS:
        raise BadRequest("There is no such ruling.")
    rule_on_comment(get_object_or_404(thread.comments, post=post), ruling)
    messages.success(request, RULINGS[ruling])
    return redirect(thread)


@staff_required
@require_http_methods(["GET", "POST"])
def delete(request: HttpRequest, owner: str, name: str, number: int) -> HttpResponse:
    thread = _thread(request, owner, name, number)
    if request.method == "GET":
        return render(request, "searching/delete_thread.html", {"thread": thread})
    delete_thread(thread)
    messages.success(request, "The thread is deleted, and imports will pass it over.")
    return redirect("home")


def _thread(request: HttpRequest, owner: str, name: str, number: int) -> Thread:
    thread = find_thread(f"{owner}/{name}", number, request.user.is_authenticated)
    if thread is None:
        raise Http404
    return thread

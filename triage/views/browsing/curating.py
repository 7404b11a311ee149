"""Staff rename, merge, split, move and answer, and undo any of it."""

import re
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from triage.access import staff_required
from triage.models import Decision, FailureType, Group
from triage.pipeline.curation import Curator, Refused, set_undone
from triage.search.browsing.decisions import decisions_about, told
from triage.search.browsing.groups import find_group, find_type
from triage.search.browsing.scope import Scope
from triage.views.browsing.filters import page_of

EVERYTHING = Scope(sees_private=True)
DECISIONS_PER_PAGE = 50


class ChangeForm(forms.Form):
    name = forms.CharField(required=False, max_length=200)
    answer = forms.CharField(required=False, max_length=65_536)
    group = forms.CharField(required=False, max_length=500)
    failure_type = forms.SlugField(required=False, max_length=80)

    def values(self) -> dict[str, Any]:
        for field, errors in self.errors.items():
            raise Refused(f"{self[field].label}: {errors[0]}")
        return self.cleaned_data


@staff_required
@require_POST
def change_group(request: HttpRequest, pk: str) -> HttpResponse:
    if (group := find_group(pk, EVERYTHING)) is None:
        raise Http404
    try:
        decision = _decide_on_group(request, group)
    except Refused as refusal:
        return _refused(request, refusal, group)
    messages.success(request, "Saved. You can undo it under Changes.")
    return redirect("group", decision.group_ids[-1])


@staff_required
@require_POST
def change_type(request: HttpRequest, pk: str) -> HttpResponse:
    if (failure_type := find_type(pk, EVERYTHING)) is None:
        raise Http404
    try:
        decision = _decide_on_type(request, failure_type)
    except Refused as refusal:
        return _refused(request, refusal, failure_type)
    messages.success(request, "Saved. You can undo it under Changes.")
    return redirect("failure_type", decision.type_ids[-1])


@staff_required
@require_safe
def changes(request: HttpRequest) -> HttpResponse:
    page = page_of(request, decisions_about(), DECISIONS_PER_PAGE)
    return render(request, "browsing/changes.html", {"page": page, "decisions": told(page)})


@staff_required
@require_POST
def undo(request: HttpRequest, pk: UUID) -> HttpResponse:
    decision, is_undone = get_object_or_404(Decision, pk=pk), "redo" not in request.POST
    set_undone(decision, is_undone)
    messages.success(request, "Undone." if is_undone else "Redone.")
    find = find_group if decision.group_ids else find_type
    return redirect(find(decision.subject, EVERYTHING) or "changes")


def _decide_on_group(request: HttpRequest, group: Group) -> Decision:
    curator, values = Curator(request.user.get_username()), ChangeForm(request.POST).values()
    threads = {int(pk) for pk in request.POST.getlist("threads") if re.fullmatch(r"\d{1,18}", pk)}
    match request.POST.get("action"):
        case "name":
            return curator.name_group(group, values["name"])
        case "answer":
            return curator.answer(group, values["answer"].replace("\r\n", "\n"))
        case "merge":
            return curator.merge_group(group, _group(values["group"]))
        case "split":
            return curator.split(group, threads)
        case "move-threads":
            return curator.move_threads(group, threads, _group(values["group"]))
        case "move" if values["name"]:
            return curator.move_group_to_new_type(group, values["name"])
        case "move":
            return curator.move_group(group, _type(values["failure_type"]))
    raise Refused("Choose what to change.")


def _decide_on_type(request: HttpRequest, failure_type: FailureType) -> Decision:
    curator, values = Curator(request.user.get_username()), ChangeForm(request.POST).values()
    match request.POST.get("action"):
        case "name":
            return curator.name_type(failure_type, values["name"])
        case "merge":
            return curator.merge_type(failure_type, _type(values["failure_type"]))
    raise Refused("Choose what to change.")


def _group(address: str) -> Group:
    id_ = re.search(r"\b[0-9a-f]{16}\b", address)
    if group := id_ and find_group(id_[0], EVERYTHING):
        return group
    raise Refused("There is no such group. Paste the address of its page.")


def _type(pk: str) -> FailureType:
    if failure_type := FailureType.objects.filter(pk=pk, merged_into="").first():
        return failure_type
    raise Refused("Choose a failure type.")


def _refused(request: HttpRequest, refusal: Refused, subject: Group | FailureType) -> HttpResponse:
    """Not a redirect, so that what was typed is not lost."""
    typed = request.POST.get("answer") or request.POST.get("name", "")
    context = {"refusal": refusal, "subject": subject, "typed": typed}
    return render(request, "browsing/refused.html", context, status=400)

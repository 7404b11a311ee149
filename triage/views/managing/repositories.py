from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from triage.access import staff_required
from triage.jobs.syncing import remove_repository, stop_syncing
from triage.models import Job, Repository
from triage.pipeline.repositories import set_private
from triage.pipeline.rulings import set_maintainers
from triage.records import LOCAL_REPOSITORY
from triage.search.managing import counted_repositories
from triage.views.managing.forms import RepositoryForm


@staff_required
@require_http_methods(["GET", "HEAD", "POST"])
def repository_page(request: HttpRequest, pk: int) -> HttpResponse:
    repository = get_object_or_404(counted_repositories(), pk=pk)
    sent = request.POST if request.method == "POST" else None
    form = RepositoryForm(sent, initial=vars(repository))
    if form.is_valid():
        if "is_private" in form.changed_data:  # a sync may have set it since the page was loaded
            set_private(repository, form.cleaned_data["is_private"])
        set_maintainers(repository, form.cleaned_data["maintainers"])
        messages.success(request, "Saved.")
        return redirect("manage_repository", pk)
    context = {
        "repository": repository,
        "form": form,
        "jobs": Job.objects.filter(repository_key=repository.key).order_by("-pk"),
        "can_sync": not repository.is_sample and repository.key != LOCAL_REPOSITORY,
        "sync_minutes": settings.SYNC_MINUTES,
    }
    return render(request, "managing/repository.html", context, status=400 if form.errors else 200)


@staff_required
@require_POST
def stop_sync(request: HttpRequest, pk: int) -> HttpResponse:
    repository = get_object_or_404(Repository, pk=pk)
    stop_syncing(repository)
    messages.success(request, f"{repository} is no longer synced. Its threads stay.")
    return redirect("manage_repository", pk)


@staff_required
@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    repository = get_object_or_404(counted_repositories(), pk=pk)
    is_sent = request.method == "POST"
    if is_sent and request.POST.get("name", "").strip().lower() == repository.key:
        remove_repository(repository)
        messages.success(request, f"{repository} is deleted.")
        return redirect("manage")
    context = {"repository": repository, "is_mistyped": is_sent}
    return render(request, "managing/delete.html", context, status=400 if is_sent else 200)

"""The entry page, with the two ways to bring threads in."""

from django.conf import settings
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from triage.access import staff_required
from triage.dumps import FORMATS
from triage.github import NO_TOKEN_NOTICE
from triage.jobs.queue import Refused
from triage.jobs.syncing import start_sync
from triage.jobs.uploads import start_upload
from triage.search.managing import counted_repositories, notable_jobs, with_last_syncs
from triage.views.managing.forms import SyncForm, UploadForm

RECENT_JOBS = 6


@staff_required
@require_safe
def manage(request: HttpRequest) -> HttpResponse:
    return _page(request)


@staff_required
@require_POST
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES, auto_id="upload_%s")
    if not form.is_valid():
        return _page(request, upload_form=form)
    return redirect(start_upload(request.FILES.getlist("files"), form.cleaned_data["repository"]))


@staff_required
@require_POST
def sync(request: HttpRequest) -> HttpResponse:
    form = SyncForm(request.POST, auto_id="sync_%s")
    if form.is_valid():
        try:
            return redirect(start_sync(form.cleaned_data["repository"]))
        except Refused as refusal:
            form.add_error("repository", str(refusal))
    return _page(request, sync_form=form)


def _page(request: HttpRequest, **faulty_forms: Form) -> HttpResponse:
    jobs = list(notable_jobs()[:RECENT_JOBS])
    context = {
        "upload_form": UploadForm(auto_id="upload_%s"),
        "sync_form": SyncForm(auto_id="sync_%s"),
        "formats": FORMATS,
        "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
        "sync_minutes": settings.SYNC_MINUTES,
        "no_token_notice": "" if settings.GITHUB_TOKEN else NO_TOKEN_NOTICE,
        "jobs": jobs,
        "is_live": not faulty_forms and any(job.is_unfinished for job in jobs),
        "repositories": with_last_syncs(counted_repositories()),
        **faulty_forms,
    }
    return render(request, "managing/start.html", context, status=400 if faulty_forms else 200)

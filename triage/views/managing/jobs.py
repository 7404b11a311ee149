from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from triage.access import staff_required
from triage.jobs.progress import stages
from triage.jobs.queue import Refused, cancel
from triage.jobs.running import retry
from triage.models import Job, Repository
from triage.pipeline.storing import Report
from triage.search.managing import model_errors

JOBS_PER_PAGE = 50


@staff_required
@require_safe
def job_list(request: HttpRequest) -> HttpResponse:
    page = Paginator(Job.objects.order_by("-pk"), JOBS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "managing/jobs.html", {"page": page})


@staff_required
@require_safe
def job_page(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    report, progress = Report(**job.report), stages(job)
    context = {
        "job": job,
        "stages": progress,
        "is_live": job.is_unfinished or not all(stage.is_finished for stage in progress[1:]),
        "report": report,
        "unlisted_skips": report.skipped - len(report.reasons),
        "model_errors": model_errors(),
        "repository": Repository.objects.filter(key=job.repository_key or "").first(),
    }
    return render(request, "managing/job.html", context)


@staff_required
@require_POST
def cancel_job(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    cancel(job)
    return redirect(job)


@staff_required
@require_POST
def retry_job(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    try:
        job = retry(job)
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect(job)

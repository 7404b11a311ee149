from datetime import datetime
from typing import Self

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Body, File, Form, Query, Router, Status, UploadedFile
from ninja.errors import HttpError
from pydantic import BaseModel, Field

from triage.api.managing.fields import Id, Window
from triage.api.staff import problems
from triage.jobs.progress import Stage, stages
from triage.jobs.queue import Refused, cancel
from triage.jobs.running import retry
from triage.jobs.syncing import repository_name, start_sync
from triage.jobs.uploads import start_upload
from triage.models import Job
from triage.pipeline.storing import Report

router = Router(tags=["jobs"])


class SyncIn(BaseModel):
    repository: str = Field(max_length=500, description="OWNER/NAME, or its address on GitHub.")


class JobOut(BaseModel, from_attributes=True):
    id: int
    kind: Job.Kind
    title: str
    state: Job.State
    message: str = Field(description="Why it failed or waits.")
    waits_until: datetime | None
    is_scheduled: bool
    can_retry: bool
    report: Report
    created_at: datetime
    finished_at: datetime | None


class ProgressOut(JobOut):
    stages: list[Stage] = Field([], description="All is searchable once each is finished.")

    @classmethod
    def of(cls, job: Job) -> Self:
        return cls.model_validate(job).model_copy(update={"stages": stages(job)})


@router.post("/uploads", response={202: ProgressOut, **problems(400, 422)})
def upload_dumps(
    request: HttpRequest, files: File[list[UploadedFile]], repository: Form[str] = ""
) -> Status[ProgressOut]:
    """Starts an import and returns at once. `repository` is for dumps that name none."""
    return Status(
        202, ProgressOut.of(start_upload(files, _name(repository) if repository else None))
    )


@router.post("/syncs", response={202: ProgressOut, **problems(400, 409, 422)})
def sync_repository(request: HttpRequest, wanted: Body[SyncIn]) -> Status[ProgressOut]:
    """Syncs now and from now on. If a sync of it is under way, that one is returned."""
    return Status(202, ProgressOut.of(start_sync(_name(wanted.repository))))


@router.get("/jobs", response={200: list[JobOut], **problems(422)})
def list_jobs(request: HttpRequest, window: Query[Window]) -> list[JobOut]:
    """Newest first."""
    return [JobOut.model_validate(job) for job in Job.objects.order_by("-pk")[window.rows()]]


@router.get("/jobs/{id}", response={200: ProgressOut, **problems(404, 422)})
def get_job(request: HttpRequest, id: Id) -> ProgressOut:
    return ProgressOut.of(get_object_or_404(Job, pk=id))


@router.post("/jobs/{id}/cancel", response={200: ProgressOut, **problems(404, 422)})
def cancel_job(request: HttpRequest, id: Id) -> ProgressOut:
    """What it has stored stays. A job that has ended is left as it is."""
    cancel(get_object_or_404(Job, pk=id))
    return get_job(request, id)


@router.post("/jobs/{id}/retry", response={202: ProgressOut, **problems(404, 409, 422)})
def retry_job(request: HttpRequest, id: Id) -> Status[ProgressOut]:
    """An upload is read again. A sync goes on as a new job, which is returned."""
    return Status(202, ProgressOut.of(retry(get_object_or_404(Job, pk=id))))


def _name(text: str) -> str:
    try:
        return repository_name(text)
    except Refused as refusal:
        raise HttpError(422, str(refusal)) from None

"""Runs a job of any kind. The built-in runner and Celery both come through here."""

from collections.abc import Callable

from django.utils import timezone

from triage.jobs.importing import import_files
from triage.jobs.queue import Refused, claim, due_jobs, running
from triage.jobs.syncing import schedule_syncs, start_sync, sync
from triage.jobs.uploads import import_upload, remove_spent_uploads
from triage.models import Job

WORK: dict[str, Callable[[Job], None]] = {
    Job.Kind.FILES: import_files,
    Job.Kind.UPLOAD: import_upload,
    Job.Kind.SYNC: sync,
}


def run_job(job_id: int) -> bool:
    """Does nothing, and returns False, unless the job is due."""
    job = claim(job_id)
    if job:
        with running(job):
            WORK[job.kind](job)
        remove_spent_uploads()
    return job is not None


def find_due_jobs() -> list[int]:
    schedule_syncs()
    return list(due_jobs().values_list("pk", flat=True))


def run_next_job() -> bool:
    return any(run_job(job_id) for job_id in find_due_jobs())


def retry(job: Job) -> Job:
    """An upload is read again. A sync goes on from its cursor, as a new job."""
    if not job.can_retry:
        raise Refused(
            "Only a failed or cancelled sync can be retried, or an upload whose files are kept."
        )
    if job.kind == Job.Kind.SYNC:
        return start_sync(job.title)
    afresh = {"attempt": 0, "done": 0, "report": {}, "message": "", "finished_at": None}
    stopped = Job.objects.filter(pk=job.pk, state=job.state)
    stopped.update(state=Job.State.QUEUED, due_at=timezone.now(), **afresh)
    job.refresh_from_db()
    return job

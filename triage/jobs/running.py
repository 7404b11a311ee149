"""Runs a job of any kind. The built-in runner and Celery both come through here."""

from collections.abc import Callable

from triage.jobs.importing import import_files
from triage.jobs.queue import claim, due_jobs, running
from triage.models import Job

WORK: dict[str, Callable[[Job], None]] = {Job.Kind.FILES: import_files}


def run_job(job_id: int) -> bool:
    """Does nothing, and returns False, unless the job is due."""
    job = claim(job_id)
    if job:
        with running(job):
            WORK[job.kind](job)
    return job is not None


def find_due_jobs() -> list[int]:
    return list(due_jobs().values_list("pk", flat=True))


def run_next_job() -> bool:
    return any(run_job(job_id) for job_id in find_due_jobs())

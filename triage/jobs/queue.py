"""Jobs are rows. A runner holds one by a lease, and another takes it up when that runs out."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.db.models import F, QuerySet
from django.utils import timezone

from triage.models import Job
from triage.pipeline.storing import Report

UNFINISHED = (Job.State.QUEUED, Job.State.RUNNING)
MAX_ATTEMPTS = 10


class Refused(Exception):
    """What an admin asked for cannot be done. The message says why."""


class JobFailed(Exception):
    """Its message is for the admin."""


class JobLost(Exception):
    """The job was cancelled, or another runner has taken it up."""


class JobPostponed(Exception):
    def __init__(self, until: datetime, reason: str) -> None:
        super().__init__(reason)
        self.until = until


def due_jobs() -> QuerySet[Job]:
    return Job.objects.filter(state__in=UNFINISHED, due_at__lte=timezone.now()).order_by("pk")


def lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)


def claim(job_id: int) -> Job | None:
    taken = {"state": Job.State.RUNNING, "due_at": lease_end(), "started_at": timezone.now()}
    counts = {"attempt": F("attempt") + 1, "done_at_start": F("done")}
    if due_jobs().filter(pk=job_id).update(**taken, **counts, message=""):
        return Job.objects.get(pk=job_id)
    return None


def report_progress(job: Job, done: int, total: int, report: Report) -> None:
    """Also renews the lease."""
    counts = {"done": done, "done_at_start": min(job.done_at_start, done), "total": total}
    _update(job, **counts, report=asdict(report), due_at=lease_end())


@contextmanager
def running(job: Job) -> Iterator[None]:
    """Records how the job ends. After a fault of the database it stays due, and runs again."""
    try:
        if job.attempt > MAX_ATTEMPTS:
            raise JobFailed(f"It was interrupted {MAX_ATTEMPTS} times. See the log, then retry.")
        with _renewed_lease(job):
            yield
        _let_go(job, state=Job.State.DONE, finished_at=timezone.now())
    except JobLost:
        job.refresh_from_db()
    except JobPostponed as pause:
        _let_go(job, state=Job.State.QUEUED, due_at=pause.until, message=str(pause), attempt=0)
    except (OperationalError, InterfaceError) as error:
        if _is_full_disk(error):  # no fault of the job's, however long it lasts
            _ours(job).update(attempt=1)
        raise
    except KeyboardInterrupt:
        cancel(job)
        raise
    except SystemExit:  # a worker is being stopped, so the next need not wait for the lease
        _let_go(job, state=Job.State.QUEUED, due_at=timezone.now())
        raise
    except Exception as error:
        is_expected = isinstance(error, JobFailed)
        message = str(error) if is_expected else f"Unexpected {type(error).__name__}; see the log."
        _let_go(job, state=Job.State.FAILED, message=message, finished_at=timezone.now())
        if not is_expected:
            raise


def cancel(job: Job) -> None:
    """What the job has stored so far stays."""
    unfinished = Job.objects.filter(pk=job.pk, state__in=UNFINISHED)
    unfinished.update(state=Job.State.CANCELLED, finished_at=timezone.now())


@contextmanager
def _renewed_lease(job: Job) -> Iterator[None]:
    """A slow request or a large archive can outlast the lease between two reports."""
    has_ended = threading.Event()

    def renew() -> None:
        while not has_ended.wait(settings.LEASE_SECONDS / 3):
            with suppress(OperationalError, InterfaceError):
                _ours(job).update(due_at=lease_end())
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        has_ended.set()


def _is_full_disk(error: Exception) -> bool:
    code = getattr(error.__cause__, "sqlite_errorname", getattr(error.__cause__, "sqlstate", ""))
    return code in ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "53100")


def _ours(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, started_at=job.started_at)


def _let_go(job: Job, **changes: Any) -> None:
    """A cancellation that came first stands."""
    _ours(job).update(**changes)
    job.refresh_from_db()


def _update(job: Job, **changes: Any) -> None:
    if not _ours(job).update(**changes):
        raise JobLost
    for name, value in changes.items():
        setattr(job, name, value)

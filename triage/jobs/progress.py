"""How far a job has come, and the stages that follow it."""

from dataclasses import asdict, dataclass
from datetime import datetime

from django.core.cache import cache
from django.utils import timezone

from triage.indexes.live import live
from triage.models import Change, Job
from triage.pipeline.stages import backlog

REMEMBERED_SECONDS = 3600


@dataclass(frozen=True)
class Stage:
    name: str
    unit: str
    done: int
    total: int | None
    seconds_left: int | None
    is_finished: bool


def stages(job: Job) -> list[Stage]:
    """The job's own stage, then the work that the base has left, which all jobs share."""
    unindexed = Change.objects.filter(pk__gt=live.text_position.change).exclude(threads=[])
    left = {"indexing": unindexed.count(), **asdict(backlog())}
    return [_own_stage(job), *(_shared_stage(job, name, count) for name, count in left.items())]


def _own_stage(job: Job) -> Stage:
    name, unit = ("syncing", "issues") if job.kind == Job.Kind.SYNC else ("importing", "bytes")
    total = max(job.total, job.done) if job.total else None
    seconds = None
    if job.state == Job.State.RUNNING and job.started_at and total:
        seconds = _seconds_left(total - job.done, job.done - job.done_at_start, job.started_at)
    return Stage(name, unit, job.done, total, seconds, job.state == Job.State.DONE)


def _shared_stage(job: Job, name: str, left: int) -> Stage:
    """Only what is left is on record. Each web node notes how that has fallen while it looked."""
    key = f"stage:{job.pk}:{name}"
    done, left_before, done_at_start, start = cache.get(key) or (0, left, 0, timezone.now())
    done += max(0, left_before - left)
    if left > left_before:  # work still comes in, so the pace so far says little
        done_at_start, start = done, timezone.now()
    cache.set(key, (done, left, done_at_start, start), REMEMBERED_SECONDS)
    unit = {"indexing": "batches", "reading": "threads"}.get(name, "failures")
    seconds = _seconds_left(left, done - done_at_start, start)
    return Stage(name, unit, done, done + left, seconds, not left and not job.is_unfinished)


def _seconds_left(left: int, done: int, since: datetime) -> int | None:
    if left <= 0 or done <= 0:
        return None
    return round((timezone.now() - since).total_seconds() * left / done)

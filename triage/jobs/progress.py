"""How far a job has come, and the stages that follow it."""

import math
from dataclasses import asdict, dataclass, field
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
    end = None
    if job.state == Job.State.RUNNING and job.started_at and total:
        end = _expected_end(total - job.done, job.done - job.done_at_start, job.started_at)
    return Stage(name, unit, job.done, total, _seconds_to(end), job.state == Job.State.DONE)


def _shared_stage(job: Job, name: str, left: int) -> Stage:
    key = f"stage:{job.pk}:{name}"
    watch = cache.get(key) or _Watch(left)
    watch.note(left)
    cache.set(key, watch, REMEMBERED_SECONDS)
    unit = {"indexing": "batches", "reading": "threads"}.get(name, "failures")
    is_finished = not left and not job.is_unfinished
    return Stage(name, unit, watch.done, watch.done + left, _seconds_to(watch.end), is_finished)


@dataclass
class _Watch:
    """Only what a stage has left is on record. Each web node notes how that falls."""

    left: int
    done: int = 0
    start: datetime = field(default_factory=timezone.now)
    done_at_start: int = 0
    end: datetime | None = None

    def note(self, left: int) -> None:
        if left > self.left:  # work still comes in, so the pace so far says little
            self.start, self.done_at_start, self.end = timezone.now(), self.done, None
        elif left < self.left:
            self.done += self.left - left
            self.end = _expected_end(left, self.done - self.done_at_start, self.start)
        self.left = left


def _expected_end(left: int, done: int, since: datetime) -> datetime | None:
    if left <= 0 or done <= 0:
        return None
    now = timezone.now()
    return now + (now - since) * (left / done)


def _seconds_to(end: datetime | None) -> int | None:
    """None also when the guess has proved too early."""
    seconds = (end - timezone.now()).total_seconds() if end else 0
    return math.ceil(seconds) if seconds > 0 else None

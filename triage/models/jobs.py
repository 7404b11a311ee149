import uuid
from datetime import datetime

from django.db import models
from django.urls import reverse
from django.utils import timezone


class Job(models.Model):
    """An import or a sync, with its progress and its report."""

    class Kind(models.TextChoices):
        FILES = "files"  # on the machine where `tracekb import` ran
        UPLOAD = "upload"
        SYNC = "sync"

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    kind = models.CharField(max_length=10, choices=Kind)
    title = models.TextField()
    source = models.JSONField(default=dict)
    has_files = models.BooleanField(default=False)  # its upload is still in the storage
    repository_key = models.CharField(max_length=255, null=True, db_index=True)  # of a sync
    is_scheduled = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    # When a runner may take it: a queued job's start, or the end of a running job's lease.
    due_at = models.DateTimeField(default=timezone.now)
    attempt = models.IntegerField(default=0)
    done = models.BigIntegerField(default=0)
    done_at_start = models.BigIntegerField(default=0)  # of this attempt, to tell its pace
    total = models.BigIntegerField(default=0)  # in the unit of `done`; 0 when unknown
    report = models.JSONField(default=dict)
    message = models.TextField(blank=True)  # why it failed or waits
    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["repository_key"],
                condition=models.Q(state__in=["queued", "running"]),
                name="one_unfinished_sync",
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @property
    def is_unfinished(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.RUNNING)

    @property
    def can_retry(self) -> bool:
        has_stopped = self.state in (self.State.FAILED, self.State.CANCELLED)
        return has_stopped and (self.has_files or self.kind == self.Kind.SYNC)

    @property
    def waits_until(self) -> datetime | None:
        """When a postponed job goes on."""
        return self.due_at if self.state == self.State.QUEUED and self.message else None


class Worker(models.Model):
    """The heartbeat of a Celery process."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    host = models.TextField()
    pid = models.IntegerField()
    roles = models.JSONField()  # its queues, or "beat"
    device = models.TextField(blank=True)
    seen_at = models.DateTimeField(auto_now=True)


class Chunk(models.Model):
    """A piece of a file that `triage.storage` keeps."""

    file = models.CharField(max_length=255)
    start = models.BigIntegerField()
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["file", "start"], name="one_chunk")]

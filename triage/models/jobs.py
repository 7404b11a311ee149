from django.db import models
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
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    # When a runner may take it: a queued job's start, or the end of a running job's lease.
    due_at = models.DateTimeField(default=timezone.now)
    attempt = models.IntegerField(default=0)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)  # in the unit of `done`; 0 when unknown
    report = models.JSONField(default=dict)
    message = models.TextField(blank=True)  # why it failed or waits
    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.title

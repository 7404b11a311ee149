"""Who does the work, and how much of it waits."""

from dataclasses import asdict
from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.utils import timezone

from triage.diagnosis.findings import Finding, address
from triage.jobs.presence import BEAT, QUEUES, present
from triage.jobs.queue import UNFINISHED, due_jobs
from triage.jobs.runner import is_running
from triage.models import Job, Worker
from triage.pipeline.stages import backlog

RECENTLY = timedelta(days=1)


def built_in_runner() -> Finding:
    if is_running("stages"):
        return Finding("Workers", "The built-in runner is at work; no broker is set")
    has_work = backlog() or due_jobs().exists()
    advice = "Start `tracekb serve`, which finishes the work that waits."
    return Finding("Workers", "The built-in runner is not running", advice if has_work else "")


def celery() -> list[Finding]:
    from triage.jobs.broker import BrokerDown, waiting_messages  # Celery is slow to import

    place = address(settings.BROKER_URL)
    try:
        messages = waiting_messages(QUEUES)
    except BrokerDown as error:
        advice = (
            "Start Redis, or correct TRACEKB_BROKER_URL. Meanwhile search works and uploads are "
            "kept, and workers reconnect by themselves."
        )
        return [Finding("Broker", f"{place} does not answer: {error}", advice)]
    workers = present()
    queues = [_queue(name, count, workers) for name, count in messages.items()]
    return [Finding("Broker", f"Redis at {place}"), *queues, _beat(workers)]


def outstanding() -> Finding:
    units = {"reading": "threads to read", "embedding": "to embed", "clustering": "to cluster"}
    left = [f"{count:,} {units[stage]}" for stage, count in asdict(backlog()).items() if count]
    return Finding("Backlog", ", ".join(left) or "None")


def jobs() -> Finding:
    """A failed job counts until it is a day old, or the same has been started again."""
    again = Job.objects.filter(pk__gt=OuterRef("pk"), title=OuterRef("title"))
    failed = Job.objects.filter(
        ~Exists(again), state=Job.State.FAILED, finished_at__gt=timezone.now() - RECENTLY
    )
    state = f"{Job.objects.filter(state__in=UNFINISHED).count():,} queued or running"
    if last := failed.order_by("pk").last():
        state += f", {failed.count():,} failed today; the last was {last.title}: {last.message}"
        return Finding("Jobs", state, "Remove the cause, then retry it under Manage, Jobs.")
    return Finding("Jobs", state)


def _queue(name: str, messages: int, workers: list[Worker]) -> Finding:
    subject = f"Queue {name}"
    if names := _names(name, workers):
        return Finding(subject, f"{messages:,} waiting for {names}")
    advice = f"Start `tracekb worker`, or `tracekb worker --queues {name}`, with this broker."
    return Finding(subject, f"{messages:,} waiting, and no worker is listening", advice)


def _beat(workers: list[Worker]) -> Finding:
    if names := _names(BEAT, workers):
        return Finding("Beat", f"Running as {names}")
    return Finding("Beat", "Not running", "Start `tracekb beat`. Uploads and syncs wait for it.")


def _names(role: str, workers: list[Worker]) -> str:
    return ", ".join(
        f"process {worker.pid} on {worker.host}" + (f" ({worker.device})" if worker.device else "")
        for worker in workers
        if role in worker.roles
    )

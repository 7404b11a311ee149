"""Celery's tasks, and the sweeps that send one for whatever the database says is outstanding."""

import logging
from contextlib import suppress

from celery.beat import ScheduleEntry, Scheduler
from django.db import InterfaceError, OperationalError, connection

from triage.jobs import running
from triage.jobs.broker import BrokerDown, app, offer
from triage.jobs.presence import CLUSTERING, EMBEDDING, JOBS, listening
from triage.pipeline import embedding
from triage.pipeline.clustering import cluster_outstanding, unclustered
from triage.pipeline.reading import read_outstanding, unread

SWEEP_SECONDS = 1
JOBS_OFFERED = 100

logger = logging.getLogger(__name__)


def run_job(job_id: int) -> None:
    running.run_job(job_id)


def embed(space_id: int) -> None:
    if embedding.embed_in(space_id):
        with suppress(BrokerDown):
            wake_embedding()


def cluster() -> None:
    if any([read_outstanding(), cluster_outstanding()]):
        with suppress(BrokerDown):
            wake_clustering()


def sweep() -> None:
    """Also starts the syncs that are due."""
    offer(JOBS, "run_job", [[pk] for pk in running.find_due_jobs()[:JOBS_OFFERED]])
    wake_embedding()
    wake_clustering()


def wake_embedding() -> None:
    """A message for each worker. Each claims a batch of its own."""
    if space := embedding.next_space():
        offer(EMBEDDING, "embed", [[space.pk]] * max(1, len(listening(EMBEDDING))))


def wake_clustering() -> None:
    if unread().exists() or unclustered():
        offer(CLUSTERING, "cluster", [[]])


class InPlace(Scheduler):  # type: ignore[misc]
    """Beat runs the sweep itself. On a queue it would wait for the very workers that it wakes."""

    producer = None
    _problem = ""

    def apply_entry(self, entry: ScheduleEntry, producer: None = None) -> None:
        problem = ""
        try:
            app.tasks[entry.task]()
        except (BrokerDown, OperationalError, InterfaceError) as error:
            connection.close()
            problem = f"The sweep fails, and is tried again each second: {error}"
        if problem != self._problem:
            logger.warning("%s", problem or "The sweep works again.")
        self._problem = problem


for _task in (run_job, embed, cluster, sweep):
    app.task(_task, name=_task.__name__)
app.conf.beat_schedule = {"sweep": {"task": "sweep", "schedule": SWEEP_SECONDS}}
app.conf.beat_scheduler = InPlace

__all__ = ["app", "sweep", "wake_clustering", "wake_embedding"]

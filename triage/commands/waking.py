"""Hands a command's work to Celery, so that it needs no beat."""

import sys
import threading
import time

import click
from django.db import InterfaceError, OperationalError, connection

from triage.jobs.presence import CLUSTERING, EMBEDDING, listening

PAUSE_SECONDS = 0.5


def keep_waking_workers() -> None:
    """In a thread, so that a slow broker never holds the import up."""
    threading.Thread(target=_keep_waking, daemon=True).start()


def _keep_waking() -> None:
    said = ""
    while True:
        try:
            if (problem := _wake()) and problem != said:
                click.echo(f"{problem} Waiting; what is imported is kept.", sys.stderr)
            said = problem
        except (OperationalError, InterfaceError):
            connection.close()
        time.sleep(PAUSE_SECONDS)


def _wake() -> str:
    """Returns what stands in the way, if anything."""
    from triage.jobs.broker import BrokerDown  # Celery is slow to import
    from triage.jobs.tasks import wake_clustering, wake_embedding

    try:
        wake_embedding()
        wake_clustering()
    except BrokerDown:
        return "Redis does not answer at TRACEKB_BROKER_URL."
    if deaf := [queue for queue in (EMBEDDING, CLUSTERING) if not listening(queue)]:
        return f"No worker is listening for {' or '.join(deaf)}: start `tracekb worker`."
    return ""

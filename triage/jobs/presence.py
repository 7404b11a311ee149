"""Who is listening. Workers say so in the database, since a busy one answers no ping."""

import os
import socket
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import Error, connection
from django.utils import timezone

from triage.models import Worker

QUEUES = JOBS, EMBEDDING, CLUSTERING = "jobs", "embedding", "clustering"
BEAT = "beat"
HEARTBEAT_SECONDS = 3
GONE_AFTER = timedelta(seconds=20)


def present() -> list[Worker]:
    recent = Worker.objects.filter(seen_at__gt=timezone.now() - GONE_AFTER)
    return list(recent.order_by("host", "pid"))


def listening(role: str) -> list[Worker]:
    return [worker for worker in present() if role in worker.roles]


def is_present_here(roles: Sequence[str]) -> bool:
    here = [worker for worker in present() if worker.host == socket.gethostname()]
    return set(roles) <= {role for worker in here for role in worker.roles}


@contextmanager
def announced(roles: Sequence[str], is_connected: Callable[[], bool]) -> Iterator[Worker]:
    """This process has a heartbeat while it reaches the database, and `is_connected`."""
    worker = Worker(host=socket.gethostname(), pid=os.getpid(), roles=list(roles))
    Worker.objects.filter(seen_at__lt=timezone.now() - GONE_AFTER).delete()
    threading.Thread(target=_beat, args=[worker, is_connected], daemon=True).start()
    try:
        yield worker
    finally:
        with suppress(Error):
            Worker.objects.filter(pk=worker.pk).delete()


def _beat(worker: Worker, is_connected: Callable[[], bool]) -> None:
    while True:
        try:
            if is_connected():
                worker.save()
        except Error:
            connection.close()
        time.sleep(HEARTBEAT_SECONDS)

"""The processes of `tracekb worker` and `tracekb beat`."""

import logging
import os
import signal
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NoReturn

from celery.beat import Service
from celery.exceptions import WorkerTerminate
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from triage.jobs.broker import BrokerDown, waiting_messages
from triage.jobs.presence import BEAT, EMBEDDING, JOBS, announced
from triage.jobs.runner import keep_running
from triage.jobs.tasks import app
from triage.models import Space
from triage.pipeline.embedding import choose_model
from triage.vectors import ModelUnavailable, load_encoder

logger = logging.getLogger(__name__)


def run_worker(queues: Sequence[str]) -> None:
    """Jobs get a process of their own, so that a long import never holds embedding up."""
    if not Space.objects.exists():
        choose_model()
    stages = [queue for queue in queues if queue != JOBS]
    if stages and JOBS in queues:
        keep_running("triage.jobs.workers.consume", [JOBS])
    consume(stages or [JOBS])


def consume(queues: Sequence[str]) -> None:
    """In the solo pool on every device: CUDA and OpenMP do not survive a fork, and on a CPU one
    encoder uses all cores already."""
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    _stop_on_signals()
    with announced(queues, _reaches_broker) as worker:
        if EMBEDDING in queues:
            worker.device = load_model()
        logger.info("Working on %s with %s", ", ".join(queues), worker.device or "no model")
        app.WorkController(
            hostname=f"{os.getpid()}@{socket.gethostname()}",
            queues=list(queues),
            pool="solo",
            concurrency=1,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        ).start()


def run_beat() -> None:
    _stop_on_signals()
    with announced([BEAT], _reaches_broker):
        logger.info("Sweeping for outstanding work")
        Service(app, scheduler_cls=app.conf.beat_scheduler).start()


def load_model() -> str:
    """Returns its device."""
    try:
        return load_encoder(Space.objects.get(is_active=True).model, settings.DEVICE).device
    except ModelUnavailable as error:
        if settings.DEVICE:  # it would take batches from sound workers, and fail each
            raise ImproperlyConfigured(f"{error} (TRACEKB_DEVICE={settings.DEVICE})") from None
        return ""  # the first batch tries again, and puts the failure on record


def _reaches_broker() -> bool:
    with suppress(BrokerDown):
        return bool(waiting_messages([JOBS]))
    return False


def _stop_on_signals() -> None:
    """At once. Celery would wait for the task, and an import can take hours."""

    def stop(*_: object) -> NoReturn:
        _handle_signals(signal.SIG_IGN)  # a second one must not cut the handing back short
        raise WorkerTerminate(0)

    _handle_signals(stop)


def _handle_signals(handler: Callable[..., object] | signal.Handlers) -> None:
    signal.signal(signal.SIGTERM, handler)
    signal.signal(signal.SIGINT, handler)

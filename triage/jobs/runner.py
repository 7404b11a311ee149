"""The built-in runner: a child process for each kind of work, so that none slows search down."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import NoReturn

import django
from django.conf import settings
from django.db import InterfaceError, OperationalError, connections
from django.utils.module_loading import import_string
from filelock import FileLock, Timeout

STEPS = {
    "index": "triage.indexes.text.catch_up",
    "stages": "triage.pipeline.stages.run_stages",
    "jobs": "triage.jobs.running.run_next_job",
}
IDLE_SECONDS = 0.25
MAX_PAUSE_SECONDS = 15

logger = logging.getLogger(__name__)


def start_children(names: Iterable[str], *, to_stay: bool = False) -> None:
    """Children that are to stay load the model before there is work for it."""
    for name in names:
        keep_running(f"{__name__}._work", (name, to_stay))


def keep_running(function: str, argument: object) -> None:
    """In a child that is restarted if it dies, and ends with this process however it ends."""
    threading.Thread(target=_keep_alive, args=[function, argument], daemon=True).start()


def is_running(name: str) -> bool:
    """Whether a child of any process does this step for this data folder."""
    with suppress(Timeout), _lock(name).acquire(blocking=False):
        return False
    return True


def repeat(step: Callable[[], object]) -> NoReturn:
    """Calls `step` for ever: at once after it had work, later and later while it fails."""
    pause = IDLE_SECONDS
    while True:
        try:
            had_work, pause = step(), IDLE_SECONDS
        except Exception as error:
            had_work, pause = False, min(pause * 2, MAX_PAUSE_SECONDS)
            logger.error(
                "Background work failed, and is tried again in %.1f s: %s",
                pause,
                error,
                exc_info=not isinstance(error, OperationalError | InterfaceError),
            )
            connections.close_all()
        if not had_work:
            time.sleep(pause)


def _keep_alive(function: str, argument: object) -> None:
    spawn = multiprocessing.get_context("spawn")
    while threading.main_thread().is_alive():
        child = spawn.Process(target=_child, args=[function, argument], daemon=True)
        child.start()
        child.join()
        time.sleep(2)


def _child(function: str, argument: object) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    django.setup()
    import_string(function)(argument)


def _work(task: tuple[str, bool]) -> None:
    name, is_to_stay = task
    if hasattr(os, "nice"):
        os.nice(3)
    # One of each for a data folder: beside a running server, an import's children only stand by.
    with _lock(name).acquire(poll_interval=0.5):
        if is_to_stay and name == "stages":
            import_string("triage.pipeline.embedding.warm_up")()
        repeat(import_string(STEPS[name]))


def _lock(name: str) -> FileLock:
    return FileLock(Path(settings.DATA_DIR, f"runner-{name}.lock"))


def _end_with(parent: BaseProcess) -> None:
    parent.join()
    os._exit(0)

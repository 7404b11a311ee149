"""The built-in runner: a child process for each kind of work, so that none slows search down."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import NoReturn

import django
from django.conf import settings
from django.db import connections
from django.utils.module_loading import import_string
from filelock import FileLock

STEPS = {
    "index": "triage.indexes.text.catch_up",
    "stages": "triage.pipeline.stages.run_stages",
    "jobs": "triage.jobs.running.run_next_job",
}
IDLE_SECONDS = 0.25
MAX_PAUSE_SECONDS = 15

logger = logging.getLogger(__name__)


def start_children(names: Iterable[str]) -> None:
    """They are restarted if they die, and end with this process however it ends."""
    for name in names:
        threading.Thread(target=_keep_alive, args=[name], daemon=True).start()


def repeat(step: Callable[[], object]) -> NoReturn:
    """Calls `step` for ever: at once after it had work, later and later while it fails."""
    pause = IDLE_SECONDS
    while True:
        try:
            had_work, pause = step(), IDLE_SECONDS
        except Exception:
            had_work, pause = False, min(pause * 2, MAX_PAUSE_SECONDS)
            logger.exception("Background work failed; trying again in %.1f s", pause)
            connections.close_all()
        if not had_work:
            time.sleep(pause)


def _keep_alive(name: str) -> None:
    while threading.main_thread().is_alive():
        child = multiprocessing.get_context("spawn").Process(target=_work, args=[name], daemon=True)
        child.start()
        child.join()
        time.sleep(2)


def _work(name: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(3)
    # One of each for a data folder: beside a running server, an import's children only stand by.
    with FileLock(Path(settings.DATA_DIR, f"runner-{name}.lock")).acquire(poll_interval=0.5):
        django.setup()
        repeat(import_string(STEPS[name]))


def _end_with(parent: BaseProcess) -> None:
    parent.join()
    os._exit(0)

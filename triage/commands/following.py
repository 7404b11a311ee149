"""Sees a command's job through to its end, whoever holds it and whatever restarts meanwhile."""

import time
from collections.abc import Callable
from contextlib import suppress

import click
from django.conf import settings
from django.db import InterfaceError, OperationalError, connection

from triage.commands.display import plain
from triage.jobs.queue import cancel, claim, running
from triage.models import Job

POLL_SECONDS = 0.2
RESTART_SECONDS = 300

Show = Callable[[], None]


def follow(job: Job, work: Callable[[Job, Show], None], show: Show, *, is_ours: bool) -> None:
    """Waits while the job is postponed or another runner has it."""
    said = ""

    def take_turn() -> None:
        nonlocal is_ours
        if is_ours or (is_ours := take(job)):
            with running(job):
                work(job, show)
            is_ours = False
        else:
            show()
            time.sleep(POLL_SECONDS)

    try:
        while job.is_unfinished:
            if job.message and job.message != said:
                click.echo(f"{plain(said := job.message)} Waiting.", err=True)
            through_restarts(take_turn)
    except KeyboardInterrupt:
        cancel(job)
        raise


def take(job: Job) -> bool:
    is_ours = claim(job.pk) is not None
    job.refresh_from_db()
    return is_ours


def through_restarts(step: Callable[[], None]) -> None:
    """Starts the step again when the database server went away and came back."""
    while True:
        try:
            return step()
        except (OperationalError, InterfaceError):
            if not settings.HAS_EXTERNAL_DATABASE or _is_connected():
                raise
            click.echo("The database does not answer. Waiting for it.", err=True)
            _reconnect()


def _is_connected() -> bool:
    return connection.connection is not None and connection.is_usable()


def _reconnect() -> None:
    connection.close()
    deadline = time.monotonic() + RESTART_SECONDS
    while time.monotonic() < deadline:
        time.sleep(1)
        with suppress(OperationalError):
            return connection.ensure_connection()
    return connection.ensure_connection()

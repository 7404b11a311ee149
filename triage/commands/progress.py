"""Shows a job, and then the stages that follow it, in a terminal."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict

import click
from django.conf import settings
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

from triage.commands.display import plain
from triage.commands.following import POLL_SECONDS, through_restarts
from triage.commands.waking import keep_waking_workers
from triage.indexes import text
from triage.jobs.runner import start_children
from triage.models import Job, Space
from triage.pipeline.embedding import choose_model
from triage.pipeline.setup import prepare_base
from triage.pipeline.stages import backlog
from triage.pipeline.storing import Report


def prepare_to_work() -> None:
    prepare_base()
    choose_model()
    start_children(["index"] if settings.BROKER_URL else ["index", "stages"])
    if settings.BROKER_URL:
        keep_waking_workers()


@contextmanager
def watching(job: Job) -> Iterator[Callable[[], None]]:
    """Yields what to call after each batch. Ends when all is searchable and clustered."""
    console = Console(stderr=True)
    columns = "{task.description}", BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Progress(*columns, console=console, disable=not console.is_terminal) as bars:
        bar = bars.add_task("Importing", total=None)
        yield lambda: bars.update(bar, completed=job.done, total=job.total or None)
        bars.update(bar, completed=1, total=1)
        through_restarts(lambda: _wait_for_stages(bars))
    through_restarts(_wait_for_index)
    _print_report(job)


def _wait_for_index() -> None:
    while text.catch_up():
        pass


def _wait_for_stages(bars: Progress) -> None:
    tasks = {}
    while True:
        left = backlog()
        for stage, count in asdict(left).items():
            if count and stage not in tasks:
                tasks[stage] = bars.add_task(stage.capitalize(), total=count), count
            if stage in tasks:
                bars.update(tasks[stage][0], completed=max(0, tasks[stage][1] - count))
        if not left:
            return
        time.sleep(POLL_SECONDS)


def _print_report(job: Job) -> None:
    report = Report(**job.report)
    unlisted = report.skipped - len(report.reasons)
    warnings = [f"Skipped {reason}" for reason in report.reasons]
    warnings += [f"Skipped {unlisted:,} more."] * bool(unlisted) + report.notes
    for error in Space.objects.exclude(error="").values_list("error", flat=True):
        warnings.append(f"{error} Keyword search works, and vectors follow once it loads.")
    for warning in warnings:
        click.echo(plain(warning), err=True)
    click.echo(report.summary())
    if job.state != Job.State.DONE:
        raise click.ClickException(plain(job.message) or f"The job is {job.state}.")

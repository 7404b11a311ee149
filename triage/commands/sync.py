import time
from collections.abc import Callable

import click
from django.conf import settings
from django.db import transaction

from triage.commands.display import plain
from triage.commands.progress import POLL_SECONDS, prepare_to_work, watching
from triage.github import NO_TOKEN_NOTICE
from triage.jobs.queue import Refused, cancel, claim, running
from triage.jobs.syncing import repository_name, start_sync, sync
from triage.models import Job


@click.command()
@click.argument("repository", metavar="OWNER/NAME")
def command(repository: str) -> None:
    """Sync a repository's issues from GitHub, and keep it in step while `tracekb serve` runs.

    Waits through rate limits, and returns when all is searchable and clustered.
    """
    try:
        name = repository_name(repository)
        prepare_to_work()
        with transaction.atomic():  # so that no server's runner takes the job first
            job = start_sync(name)
            is_ours = _take(job)
    except Refused as refusal:
        raise click.ClickException(str(refusal)) from None
    if not settings.GITHUB_TOKEN:
        click.echo(NO_TOKEN_NOTICE, err=True)
    with watching(job) as show:
        try:
            while job.is_unfinished:
                if is_ours:
                    with running(job):
                        sync(job, show)
                is_ours = _wait_for_turn(job, show)
        except KeyboardInterrupt:
            cancel(job)
            raise
        job.report["notes"] = [n for n in job.report.get("notes", []) if n != NO_TOKEN_NOTICE]


def _take(job: Job) -> bool:
    is_ours = claim(job.pk) is not None
    job.refresh_from_db()
    return is_ours


def _wait_for_turn(job: Job, show: Callable[[], None]) -> bool:
    """Follows the job while it is postponed or another runner has it. False once it has ended."""
    said = ""
    while job.is_unfinished:
        if job.message and job.message != said:
            click.echo(f"{plain(job.message)} Waiting.", err=True)
            said = job.message
        time.sleep(POLL_SECONDS)
        if _take(job):
            return True
        show()
    return False

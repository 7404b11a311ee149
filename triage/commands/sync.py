import click
from django.conf import settings
from django.db import transaction

from triage.commands.following import follow, take
from triage.commands.progress import prepare_to_work, watching
from triage.github import NO_TOKEN_NOTICE
from triage.jobs.queue import Refused
from triage.jobs.syncing import repository_name, start_sync, sync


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
            is_ours = take(job)
    except Refused as refusal:
        raise click.ClickException(str(refusal)) from None
    if not settings.GITHUB_TOKEN:
        click.echo(NO_TOKEN_NOTICE, err=True)
    with watching(job) as show:
        follow(job, sync, show, is_ours=is_ours)
        job.report["notes"] = [n for n in job.report.get("notes", []) if n != NO_TOKEN_NOTICE]

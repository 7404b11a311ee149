import click

from triage.commands.roles import check_option, prepare_role
from triage.jobs.presence import BEAT


@click.command()
@check_option
def command(check: bool) -> None:
    """Run Celery's schedule: start the syncs that are due, and wake workers for all that waits."""
    prepare_role([BEAT], check)
    from triage.jobs.workers import run_beat

    run_beat()

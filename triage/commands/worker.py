import click

from triage.commands.roles import check_option, prepare_role
from triage.jobs.presence import QUEUES


def _queues(_context: click.Context, _option: click.Parameter, names: str) -> list[str]:
    chosen = {name.strip() for name in names.split(",")}
    if not chosen <= set(QUEUES):
        raise click.BadParameter(f"choose among {', '.join(QUEUES)}, with commas between.")
    return [queue for queue in QUEUES if queue in chosen]


@click.command()
@click.option("--queues", default=",".join(QUEUES), show_default=True, callback=_queues)
@check_option
def command(queues: list[str], check: bool) -> None:
    """Run a Celery worker. Start one for each GPU, or for each machine without one."""
    prepare_role(queues, check)
    from triage.jobs.workers import run_worker

    run_worker(queues)

import click

from triage.commands.following import follow
from triage.commands.progress import prepare_to_work, watching
from triage.jobs.importing import import_files, start_file_import
from triage.records import is_repository_name


def _checked(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    if name is not None and not is_repository_name(name):
        raise click.BadParameter("write it as OWNER/NAME.")
    return name


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, allow_dash=True))
@click.option(
    "--repository", metavar="OWNER/NAME", callback=_checked, help="For dumps that name none."
)
def command(paths: tuple[str, ...], repository: str | None) -> None:
    """Import issue dumps from files, folders or standard input (-).

    Returns when all is searchable and clustered.
    """
    prepare_to_work()
    job = start_file_import(paths, repository)
    with watching(job) as show:
        follow(job, import_files, show, is_ours=True)

import click

from triage.models import Member
from triage.pipeline.clustering import start_recluster
from triage.pipeline.embedding import choose_model
from triage.pipeline.setup import prepare_base
from triage.pipeline.stages import run_stages


@click.command()
def command() -> None:
    """Group all failures and find their types again. Ids, URLs and curation stay."""
    prepare_base()
    choose_model()
    start_recluster()
    while run_stages():
        pass
    groups, types = (
        Member.objects.values(by).distinct().count() for by in ("group", "failure_type")
    )
    click.echo(f"{groups:,} groups in {types:,} failure types.")

import click

from triage.indexes import text
from triage.indexes.vectors import VectorIndex, file
from triage.models import Space
from triage.pipeline.setup import prepare_base


@click.command()
def command() -> None:
    prepare_base()
    text.rebuild()
    file().unlink(missing_ok=True)
    vectors = sum(len(VectorIndex(space)) for space in Space.objects.filter(is_active=True))
    click.echo(f"Built the text index, and the index of {vectors:,} vectors.")

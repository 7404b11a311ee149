import json

import click

from triage.pipeline.setup import prepare_base
from triage.stats import stats


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(as_json: bool) -> None:
    prepare_base()
    counts = stats()
    lines = (f"{count:>11,} {name}" for name, count in counts.items())
    click.echo(json.dumps(counts) if as_json else "\n".join(lines))

import json
from typing import BinaryIO

import click

from triage.commands.client import ask
from triage.commands.display import show
from triage.commands.logs import Tail


@click.command()
@click.argument("file", type=click.File("rb"), default="-")
@click.option("--json", "as_json", is_flag=True, help="Print the API's reply.")
@click.option("--limit", type=click.IntRange(1, 50), help="[default: 3, or 10 with --json]")
@click.option("--repository", multiple=True, metavar="OWNER/NAME", help="Search only here.")
def command(file: BinaryIO, as_json: bool, limit: int | None, repository: tuple[str, ...]) -> None:
    if file.isatty():
        click.echo("Paste the log, then press Ctrl+D.", err=True)
    tail = Tail()
    while chunk := file.read(2**20):
        tail.add(chunk)
    if not (text := tail.text()).strip():
        raise click.ClickException("There is nothing to search for: the input is empty.")
    reply = ask(text, limit=limit or (10 if as_json else 3), repositories=repository)
    if as_json:
        click.echo(json.dumps(reply, indent=2))
    else:
        show(reply)

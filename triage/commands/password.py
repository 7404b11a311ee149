import click

from triage.commands.users import existing_user
from triage.pipeline.setup import ADMIN, reset_password


@click.command()
@click.argument("username", default=ADMIN)
def command(username: str) -> None:
    click.echo(reset_password(existing_user(username)))

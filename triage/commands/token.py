import click

from triage.commands.users import existing_user
from triage.models import Token
from triage.pipeline.setup import ADMIN


@click.command()
@click.argument("username", default=ADMIN)
@click.option("--name", default="", help="What it is for.")
def command(username: str, name: str) -> None:
    """Issue an API token with the rights of a user. It is shown only once."""
    click.echo(Token(user=existing_user(username), name=name[:100]).issue())

import secrets
import signal
import sys

import click
from django.conf import settings

from triage.access import is_loopback
from triage.commands.client import recorded_server
from triage.commands.webserver import listen
from triage.jobs.node import start_node
from triage.pipeline.setup import ADMIN, create_first_admin


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
def command(host: str, port: int) -> None:
    settings.LISTENS_BEYOND_LOOPBACK = not is_loopback(host)
    settings.TERMINAL_TOKEN = secrets.token_urlsafe(32)
    try:
        server, url = listen(host, port)
    except (OSError, ValueError) as error:
        raise click.ClickException(f"Cannot listen on {host}:{port}: {error}") from None
    start_node()
    if password := create_first_admin():
        click.echo(f"Sign in as {ADMIN} with this password, which is shown only once: {password}")
    click.echo(f"tracekb is at {url}, with its data in {settings.DATA_DIR}")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with recorded_server(url, settings.TERMINAL_TOKEN):
        server.run()

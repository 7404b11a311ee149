import secrets
import signal
import sys

import click
import waitress
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler

from triage.access import is_loopback
from triage.commands.client import recorded_server
from triage.jobs.node import start_node
from triage.pipeline.setup import ADMIN, create_first_admin

MAX_UPLOAD_BYTES = 8 * 2**30


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
def command(host: str, port: int) -> None:
    settings.LISTENS_BEYOND_LOOPBACK = not is_loopback(host)
    settings.TERMINAL_TOKEN = secrets.token_urlsafe(32)
    try:
        server = waitress.create_server(
            WSGIHandler(),
            host=host,
            port=port,
            threads=8,
            ident="tracekb",
            max_request_body_size=MAX_UPLOAD_BYTES,
            clear_untrusted_proxy_headers=False,  # they tell that a login is needed
        )
    except (OSError, ValueError) as error:
        raise click.ClickException(f"Cannot listen on {host}:{port}: {error}") from None
    start_node()
    if password := create_first_admin():
        click.echo(f"Sign in as {ADMIN} with this password, which is shown only once: {password}")
    listening = getattr(server, "effective_listen", None) or [server.getsockname()]  # type: ignore[union-attr]
    url = _url(*listening[0][:2])
    click.echo(f"tracekb is at {url}, with its data in {settings.DATA_DIR}")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with recorded_server(url, settings.TERMINAL_TOKEN):
        server.run()


def _url(address: str, port: int) -> str:
    address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"

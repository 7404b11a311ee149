"""The web server behind `tracekb serve`."""

from copy import copy
from typing import Any

import waitress
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from triage.access import are_from_staff

MAX_UPLOAD_BYTES = 8 * 2**30
MAX_OTHER_BYTES = 2 * settings.DATA_UPLOAD_MAX_MEMORY_SIZE


def listen(host: str, port: int) -> tuple[Any, str]:
    """The server, bound but not yet running, and its URL for this machine."""
    HTTPChannel.parser_class = _Parser
    server = waitress.create_server(
        WSGIHandler(),
        host=host,
        port=port,
        threads=8,
        ident="tracekb",
        max_request_body_size=MAX_OTHER_BYTES,
        clear_untrusted_proxy_headers=False,  # they tell that a login is needed
    )
    address, port, *_ = (getattr(server, "effective_listen", None) or [server.getsockname()])[0]
    address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return server, f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


class _Parser(HTTPRequestParser):  # type: ignore[misc]
    """A body goes to disk before Django sees the request, so only staff may send a large one."""

    adj: Any

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        is_large = self.chunked or self.content_length >= MAX_OTHER_BYTES
        credentials = self.headers.get("AUTHORIZATION", ""), self.headers.get("COOKIE", "")
        if is_large and are_from_staff(*credentials):
            self.adj = copy(self.adj)
            self.adj.max_request_body_size = MAX_UPLOAD_BYTES

"""Asks TRACEKB_URL, else the server of this data folder, else the base itself."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import click
import django
from django.conf import settings

from triage.masking import mask_secrets

Reply = dict[str, Any]
TIMEOUT_SECONDS = 60


@contextmanager
def recorded_server(url: str, token: str) -> Iterator[None]:
    _record().touch(mode=0o600)
    _record().write_text(json.dumps({"url": url, "token": token}))
    try:
        yield
    finally:
        _record().unlink(missing_ok=True)


def ask(text: str, **options: object) -> Reply:
    question = {"text": mask_secrets(text), **options}
    if settings.SERVER_URL:
        return _ask_named_server(question)
    # The record may be left from a server that was killed, or that is still starting.
    with suppress(OSError, ValueError, HTTPException):
        server = json.loads(_record().read_text())
        return _post(server["url"], server["token"], question, ProxyHandler({}))
    return _ask_base(question)


def _ask_named_server(question: Reply) -> Reply:
    try:
        return _post(settings.SERVER_URL, settings.SERVER_TOKEN, question, ProxyHandler())
    except HTTPError as error:
        detail = error.reason
        with suppress(ValueError, KeyError, TypeError):
            detail = json.load(error)["detail"]
        hint = " Set TRACEKB_TOKEN to one from `tracekb token`." if error.code == 401 else ""
        raise click.ClickException(f"The server said {error.code}: {detail!r}.{hint}") from None
    except (OSError, ValueError, HTTPException) as error:
        raise click.ClickException(f"No tracekb answers at TRACEKB_URL: {error}") from None


def _post(url: str, token: str, question: Reply, proxies: ProxyHandler) -> Reply:
    headers = {"Content-Type": "application/json"}
    request = Request(f"{url}/api/search", json.dumps(question).encode(), headers)
    if token:
        request.add_unredirected_header("Authorization", f"Bearer {token}")
    with build_opener(proxies).open(request, timeout=TIMEOUT_SECONDS) as response:
        reply = json.load(response)
    if not isinstance(reply, dict) or "verdict" not in reply:
        raise ValueError("its reply is no search result")
    return reply


def _ask_base(question: Reply) -> Reply:
    django.setup()
    from triage.api.schemas import SearchIn
    from triage.api.search import reply_to
    from triage.indexes.live import live
    from triage.pipeline.setup import prepare_base

    prepare_base()
    live.refresh()
    return json.loads(reply_to(SearchIn(**question), sees_private=True))  # type: ignore[no-any-return]


def _record() -> Path:
    return Path(settings.DATA_DIR, "server.json")

import pytest
from django.test import Client

from tests.threads import solved, thread, traceback

ERROR = "LedgerError: the journal is out of balance after posting"
LOG = traceback(ERROR)
PAGE = "/threads/acme/ledgerly/1"


@pytest.fixture
def ledgerly(base):
    """A base with one solved thread about LOG."""
    base.add(thread(1, LOG, title="Unbalanced journal", state="closed", comments=solved()))
    return base


@pytest.fixture
def strict_client():
    return Client(SERVER_NAME="localhost", enforce_csrf_checks=True)


@pytest.fixture
def one_minute(monkeypatch):
    """Limits count by the clock's minute, which must not turn during a test."""
    monkeypatch.setattr("time.time", lambda: 1_800_000_000.0)


def search(client, text=LOG, **fields):
    return client.post("/search", {"text": text, **fields})


def names(response, which="cards"):
    return [card.result.thread.name for card in response.context[which]]

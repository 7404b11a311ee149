"""Walks the URL table, so that a new view is guarded unless it is listed here on purpose."""

import re

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from django.urls import URLResolver, get_resolver
from hypothesis import HealthCheck, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from tests.threads import solved, thread, traceback
from triage.api.root import api
from triage.models import Token

OPEN_TO_ALL = {"/healthz", "/sign-in", "/sign-out"}
FOR_READERS = re.compile(
    r"/(|admin/logout/|search|votes|saved(/1)?|password|types(/1)?|groups/1|worklist(/1(\.csv)?)?"
    r"|threads/acme/ledgerly/1|api/(|docs|openapi\.json|search|issues/acme/ledgerly/1))"
)


def paths(patterns, prefix="/"):
    for entry in patterns:
        route = prefix + str(entry.pattern)
        if isinstance(entry, URLResolver):
            yield from paths(entry.url_patterns, route)
        elif "(?P" not in route:
            route = re.sub(r"<(\w+:)?owner>/<(\w+:)?name>", "acme/ledgerly", route)
            route = re.sub(r"<uuid:\w+>", "00000000-0000-0000-0000-000000000000", route)
            yield re.sub(r"<[\w:]+>", "1", route)


PATHS = sorted(set(paths(get_resolver().url_patterns)) - OPEN_TO_ALL)
METHODS = ("get", "post", "put", "patch", "delete")


def is_refused(response):
    to_sign_in = re.match(r"/sign-in|/admin/login", response.get("Location", ""))
    return response.status_code in (401, 403, 405) or bool(to_sign_in)


def let_in(client, among, **extra):
    return [
        (method, path)
        for path in among
        for method in METHODS
        if not is_refused(getattr(client, method)(path, **extra))
    ]


@pytest.fixture
def filled(base):
    base.add(thread(1, traceback("ValueError: ledger is out of balance"), comments=solved()))


def test_from_elsewhere_every_url_needs_a_login(filled, client):
    assert len(PATHS) > 60
    assert let_in(client, PATHS, REMOTE_ADDR="192.0.2.7") == []


@pytest.mark.parametrize("is_signed_in", [False, True])
def test_all_but_reading_needs_staff(filled, client, django_user_model, is_signed_in):
    if is_signed_in:
        client.force_login(django_user_model.objects.create(username="reader"))
    assert let_in(client, [path for path in PATHS if not FOR_READERS.fullmatch(path)]) == []


schema = schemathesis.openapi.from_dict(api.get_openapi_schema())


@pytest.fixture
def application(filled):
    """Keeps the test's transaction open across requests, as Django's own test client does."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield WSGIHandler()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@schema.parametrize()
@settings(max_examples=15, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
def test_the_api_answers_any_request_as_its_schema_says(application, admin_user, case):
    response = case.call(
        app=application, headers={"Authorization": f"Bearer {Token(user=admin_user).issue()}"}
    )
    checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
    case.validate_response(response, checks=checks)

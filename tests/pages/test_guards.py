import logging

import pytest
from django.apps import apps
from django.core.cache import cache
from django.db import connection

from tests.pages.conftest import ERROR, LOG, PAGE, names, search
from tests.threads import comment, solved, thread, traceback
from triage.models import Answer, Comment, Group, SavedSearch, Thread, Vote

MARKUP = "'\"></textarea></title><x-probe onclick=y()>"
WRITES = ["/search", "/votes", "/saved", f"{PAGE}/delete", f"{PAGE}/posts/1/ruling"]


def test_text_from_threads_and_pastes_stays_text(base, staff_client):
    log = traceback(f"{ERROR} {MARKUP}").replace("rows", MARKUP).replace("main", "<x-probe>")
    facts = {"title": MARKUP, "author": MARKUP, "labels": [MARKUP], "body": f"{MARKUP}\n\n{log}"}
    base.add(thread(1, comments=[*solved(), comment(MARKUP, MARKUP)], **facts))
    Thread.objects.update(url="javascript:y()")
    Comment.objects.update(url="javascript:y()", author=MARKUP, body=MARKUP)
    Answer.objects.update(fix_url="javascript:y()", version=MARKUP)
    Group.objects.update(answer=MARKUP, answer_author=MARKUP)
    pages = [
        search(staff_client, f"{log}\n{traceback(f'KeyError: {MARKUP}')}"),
        search(staff_client, MARKUP, repository=MARKUP, label=MARKUP, state=MARKUP),
        staff_client.post("/saved", {"text": log}, follow=True),
        staff_client.get(PAGE),
        staff_client.get(f"{PAGE}/delete"),
        staff_client.get("/sign-in", {"next": f"/{MARKUP}"}),
    ]
    for page in pages:
        assert "&lt;x-probe" in page.text or page.request["PATH_INFO"] == "/sign-in"
        assert "<x-probe" not in page.text
        assert "javascript:" not in page.text


def test_a_paste_is_neither_stored_nor_logged_nor_cached(ledgerly, staff_client, caplog, settings):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.DEBUG, "django.request")
    paste = traceback(f"{ERROR} quokka")
    pages = [
        search(staff_client, paste),
        staff_client.post("/votes", {"helped": Thread.objects.get().pk, "text": paste}),
    ]
    rows = [list(model.objects.values()) for model in apps.get_models()]
    files = [path.read_bytes() for path in settings.DATA_DIR.rglob("*") if path.is_file()]
    kept = rows, files, cache._cache, dict(staff_client.session), staff_client.cookies, caplog.text
    assert "quokka" not in repr(kept)
    for page in pages:
        assert "no-store" in page["Cache-Control"]
        assert "quokka" in page.text
        assert "quokka" not in page.text.partition("</title>")[0]


@pytest.fixture
def with_private(ledgerly):
    ledgerly.add(thread(1, LOG, repository="acme/vault", is_private=True, labels=["vault"]))
    return Thread.objects.get(repository__key="acme/vault")


def test_a_private_repository_shows_only_after_signing_in(with_private, client, staff_client):
    assert "vault" not in search(client).text
    assert "seen once" in search(client).text
    assert "1 thread from 1 repository" in client.get("/").text
    assert client.get("/threads/acme/vault/1").status_code == 404
    assert "acme/vault#1" in search(staff_client).text
    assert staff_client.get("/threads/acme/vault/1").status_code == 200


def test_a_private_thread_takes_no_anonymous_vote(with_private, client):
    assert client.post("/votes", {"helped": with_private.pk}).status_code == 404


def test_a_shared_search_gives_no_private_repository_away(with_private, client, staff_client):
    link = staff_client.post("/saved", {"text": LOG, "repository": "Acme/vault"}).url
    assert names(staff_client.get(link)) == ["acme/vault#1"]
    assert "vault" not in client.get(link).text


def test_an_exposed_site_needs_a_login_for_everything(ledgerly, client, settings):
    link = client.post("/saved", {"text": LOG}).url
    settings.LISTENS_BEYOND_LOOPBACK = True
    fields = {"text": LOG, "helped": Thread.objects.get().pk}
    pages = [*map(client.get, ["/", PAGE, link]), *(client.post(p, fields) for p in WRITES)]
    assert all(page.url.startswith("/sign-in") for page in pages)
    assert (Vote.objects.count(), SavedSearch.objects.count()) == (0, 1)


@pytest.mark.parametrize("path", [*WRITES, "/sign-in", "/sign-out", "/password"])
def test_a_form_needs_its_csrf_token(base, strict_client, admin_user, path):
    strict_client.force_login(admin_user)
    page = strict_client.post(path, {"text": LOG})
    assert (page.status_code, "That form has expired" in page.text) == (403, True)


def test_a_fault_gets_its_own_page(ledgerly, client, caplog):
    client.raise_request_exception = False
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE triage_job RENAME TO lost")
    page = search(client, traceback(f"{ERROR} quokka"))
    assert (page.status_code, "Now tracekb broke" in page.text) == (500, True)
    assert "triage_job" in caplog.text
    assert "quokka" not in caplog.text

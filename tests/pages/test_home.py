import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.pages.conftest import LOG, names, search
from tests.threads import thread
from triage.failures import MAX_PASTE_BYTES
from triage.indexes.live import live
from triage.models import Job
from triage.pipeline.samples import load_samples_if_empty
from triage.pipeline.storing import Report, store


def test_an_empty_base_says_how_to_fill_it(base, client):
    for page in client.get("/"), search(client):
        assert "There are no threads here yet" in page.text
        assert "Not seen before" not in page.text


def test_a_settled_base_shows_its_size_and_no_notice(ledgerly, client):
    page = client.get("/").text
    assert "1 thread from 1 repository" in page
    assert "Still indexing" not in page
    assert "Try this error" not in page


def test_a_sample_can_be_tried_and_is_marked_wherever_it_shows(base, client):
    load_samples_if_empty()
    base.settle()
    home = client.get("/")
    sample, log = home.context["samples"][0]
    results = search(client, log)
    assert "are not real issues" in home.text
    assert sample.name in names(results)
    assert ">Sample<" in results.text
    assert ">Sample<" in client.get(sample.get_absolute_url()).text


def test_before_there_is_an_index_the_paste_is_handed_back(base, client, settings, tmp_path):
    settings.DATA_DIR = tmp_path / "a-new-node"
    live.__init__()
    page = search(client)
    assert page.status_code == 503
    assert "still being built" in page.text
    assert "the journal is out of balance" in page.text


def test_a_model_that_is_still_loading_is_told(ledgerly, client):
    live.has_tried_model = False
    assert "Still indexing" in search(client).text


def test_failures_that_wait_for_vectors_are_told(base, client):
    store([thread(1, LOG)], Report())
    assert "Still indexing" in client.get("/").text


def test_an_unfinished_import_is_told(ledgerly, client):
    Job.objects.create(kind="files", state="running")
    assert "An import has not finished" in search(client).text


def test_without_the_model_the_page_says_why_and_still_finds(ledgerly, client):
    live.vectors, live.model_error = None, "The model could not be downloaded."
    page = search(client)
    assert "The model could not be downloaded." in page.text
    assert names(page) == ["acme/ledgerly#1"]


def test_an_empty_paste_is_asked_for_again(ledgerly, client):
    page = search(client, " \n")
    assert (page.status_code, "nothing to search for" in page.text) == (400, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_log_file_is_read_in_its_encoding(ledgerly, client, encoding):
    log = f"Démarrage du café\n{LOG}".replace("\n", "\r\n").encode(encoding)
    page = search(client, "", log=SimpleUploadedFile("run.log", log))
    assert names(page) == ["acme/ledgerly#1"]
    assert page.context["text"].startswith("Démarrage du café\n")


def test_a_paste_may_hold_nul(ledgerly, client):
    assert names(search(client, f"\0\0{LOG}")) == ["acme/ledgerly#1"]


@pytest.mark.parametrize("path", ["/search", "/saved"])
def test_a_paste_over_the_limit_is_refused_and_not_sent_back(ledgerly, client, path):
    page = client.post(path, {"text": "x" * (MAX_PASTE_BYTES + 1)})
    assert (page.status_code, len(page.content) < 20_000) == (413, True)
    assert 'role="alert">This paste is over 10 MB' in page.text


def test_a_file_over_the_limit_is_refused(base, client):
    log = SimpleUploadedFile("run.log", b"x" * (MAX_PASTE_BYTES + 1))
    assert search(client, "", log=log).status_code == 413


def test_a_request_too_large_for_django_gets_the_same_refusal(base, strict_client, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 1000
    strict_client.get("/")
    page = search(strict_client, "x" * 2000)
    assert (page.status_code, "over 10 MB" in page.context["refusal"]) == (413, True)


def test_too_many_searches_hand_the_paste_back(ledgerly, client, settings, one_minute):
    settings.LISTENS_BEYOND_LOOPBACK = settings.PUBLIC = True
    settings.SEARCHES_PER_MINUTE = 1
    first, second = search(client), search(client)
    assert (first.status_code, second.status_code) == (200, 429)
    assert "too many searches" in second.text
    assert second.context["text"] == LOG


def test_a_paste_in_the_address_is_not_searched(ledgerly, client):
    assert client.get("/search", {"text": LOG}).url == "/"

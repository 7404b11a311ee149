import pytest

from tests.pages.conftest import LOG, names, search
from triage.models import SavedSearch, Thread, Vote
from triage.shortening import MAX_KEPT
from triage.views.searching.feedback import SAVES_PER_MINUTE, VOTES_PER_MINUTE


@pytest.fixture
def thread_id(ledgerly):
    return Thread.objects.get().pk


@pytest.mark.parametrize(("button", "helped"), [("helped", True), ("wrong", False)])
def test_a_vote_is_counted(client, thread_id, button, helped):
    assert client.post("/votes", {button: thread_id}).status_code == 204
    assert list(Vote.objects.values_list("thread", "helped")) == [(thread_id, helped)]


def test_a_vote_without_a_script_returns_to_the_results(client, thread_id):
    page = client.post("/votes", {"helped": thread_id, "text": LOG})
    assert names(page) == ["acme/ledgerly#1"]
    assert "Thanks, that is counted" in page.text


@pytest.mark.parametrize(
    ("ballot", "status"),
    [({}, 400), ({"helped": "x"}, 400), ({"helped": 1, "wrong": 1}, 400), ({"wrong": 9**30}, 404)],
)
def test_a_bad_vote_is_refused(base, client, ballot, status):
    assert client.post("/votes", ballot).status_code == status


def test_votes_are_limited_even_on_loopback(client, thread_id, one_minute):
    for _ in range(VOTES_PER_MINUTE):
        client.post("/votes", {"helped": thread_id})
    page = client.post("/votes", {"helped": thread_id, "text": LOG})
    assert (page.status_code, "Not counted" in page.text) == (429, True)
    assert Vote.objects.count() == VOTES_PER_MINUTE


def test_a_saved_search_opens_from_its_link_with_its_filters(ledgerly, client, staff_client):
    options = {"state": "closed", "has_answer": "on", "since": "2025-01-01"}
    link = client.post("/saved", {"text": LOG, **options}).url
    page = staff_client.get(link)
    assert names(page) == ["acme/ledgerly#1"]
    assert page.context["filters"] == search(client, **options).context["filters"]
    assert f"http://localhost{link}" in page.text
    assert len(link.removeprefix("/saved/")) >= 22


def test_secrets_and_home_folders_are_masked_before_saving(ledgerly, client):
    client.post("/saved", {"text": f"/home/dana/run.py --key ghp_{'a1' * 18}\n{LOG}"})
    assert SavedSearch.objects.get().text == f"~/run.py --key [masked]\n{LOG}"


def test_a_long_paste_is_saved_short_with_its_error(ledgerly, client):
    page = client.post("/saved", {"text": LOG + "all is well\n" * 50_000}, follow=True)
    assert len(SavedSearch.objects.get().text) <= MAX_KEPT
    assert names(page) == ["acme/ledgerly#1"]


def test_an_empty_paste_is_not_saved(base, client):
    assert client.post("/saved", {"text": ""}).status_code == 400
    assert not SavedSearch.objects.exists()


def test_saving_is_limited_even_on_loopback(ledgerly, client, one_minute):
    pages = [client.post("/saved", {"text": LOG}) for _ in range(SAVES_PER_MINUTE + 1)]
    assert (pages[-1].status_code, "was not saved" in pages[-1].text) == (429, True)
    assert SavedSearch.objects.count() == SAVES_PER_MINUTE


def test_an_unknown_link_is_not_found(base, client):
    assert client.get("/saved/nonesuch").status_code == 404

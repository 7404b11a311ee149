import pytest

from tests.browsing.cases import KEY, LISTS, MISSING, SEALED, group_of, text, threads
from tests.threads import solved, thread, traceback
from triage.models import Repository
from triage.pipeline.curation import Curator
from triage.search.sightings import sightings


@pytest.fixture
def hidden(filled):
    private = {"repository": "acme/skunkworks", "is_private": True, "day": 230}
    own = traceback("KeyError: 'skunkworks'", package="skunkworks")
    filled.add(
        *threads(MISSING, own, own, *SEALED[:3], first=11, **private),
        thread(20, KEY, comments=solved("Run `pip install skunkworks`."), **private),
    )
    Curator("keeper").answer(group_of(12), "Ask skunkworks.")
    return filled


def test_they_change_no_page_for_an_anonymous_reader(filled, client, request):
    urls = ["/types", "/types/missing-key", "/types?repository=acme/skunkworks", *LISTS]
    urls += [f"{LISTS[1]}.csv", *(group_of(n).get_absolute_url() for n in (1, 4))]
    before = [client.get(url).content for url in urls]
    request.getfixturevalue("hidden")
    assert [client.get(url).content for url in urls] == before


def test_their_groups_and_types_exist_only_after_signing_in(hidden, client, staff_client):
    for page in group_of(12), group_of(14).failure_type:
        assert client.get(page.get_absolute_url()).status_code == 404
        assert staff_client.get(page.get_absolute_url()).status_code == 200
    assert sightings([group_of(12).pk], False) == {}


def test_a_reply_never_quotes_them_to_another_repository(hidden, staff_client):
    twins = staff_client.get(LISTS[1]).context["twins"]
    assert [twin.answer.issue for twin in twins if twin.thread.number < 11] == [
        "acme/ledgerly#1"
    ] * 2


def test_a_type_takes_a_public_name_once_it_has_a_public_thread(hidden, client):
    hidden.add(thread(30, SEALED[3]))
    assert group_of(30).failure_type == group_of(14).failure_type
    assert "The accounting period is sealed for all clerks 1 report" in text(client, "/types")


def test_a_name_is_withheld_as_soon_as_its_source_is_private(base, client):
    base.add(*threads(*SEALED[:3], repository="acme/books"))
    base.add(thread(4, SEALED[3]))
    Repository.objects.filter(key="acme/books").update(is_private=True)
    assert "Unnamed failure type" in text(client, "/types")
    base.settle()
    assert "Unnamed failure type" not in text(client, "/types")

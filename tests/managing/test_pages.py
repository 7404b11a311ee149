import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from tests.managing.conftest import signed_in
from tests.threads import comment, solved, thread, traceback
from triage.jobs.syncing import start_sync
from triage.models import Answer, Repository, Thread, Tombstone, Vote
from triage.pipeline.storing import Report, store
from triage.search import search
from triage.views.managing.urls import urlpatterns

LOG = traceback("KeyError: 'rows'")
ADDRESSES = [f"/{url.pattern}".replace("<int:pk>", "1") for url in urlpatterns]


def address(name):
    return reverse(name, args=[Repository.objects.get().pk])


@pytest.mark.parametrize("path", ADDRESSES)
@pytest.mark.parametrize("method", ["get", "post"])
def test_every_page_is_for_staff_alone(client, reader, settings, path, method):
    settings.PUBLIC = True
    assert getattr(client, method)(path).url.startswith(reverse("login"))
    assert getattr(signed_in(reader), method)(path).status_code == 403


@pytest.mark.parametrize("path", ADDRESSES)
def test_no_change_goes_through_without_the_csrf_token(editor, path):
    assert signed_in(editor, enforce_csrf_checks=True).post(path).status_code == 403


def test_repositories_are_listed_with_their_counts(staff_client):
    store([thread(1, LOG, comments=solved()), thread(2, LOG), thread(3)], Report())
    [(row, _)] = staff_client.get(reverse("manage")).context["repositories"]
    assert (row.thread_count, row.answered_count, row.failure_count) == (3, 1, 2)


def test_more_repositories_take_no_more_queries(staff_client):
    counts = []
    for names in (["a/one"], ["a/two", "a/three"]):
        for name in names:
            store([thread(1, repository=name)], Report())
            start_sync(name)
        with CaptureQueriesContext(connection) as queries:
            assert names[0] in staff_client.get(reverse("manage")).text
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_repository_that_is_marked_private_leaves_anonymous_search(base, staff_client):
    base.add(thread(1, LOG))
    staff_client.post(address("manage_repository"), {"is_private": "on"})
    assert not search(LOG).results and search(LOG, sees_private=True).results


@pytest.mark.parametrize("was_ticked", [True, False])
def test_only_unticking_the_box_makes_a_repository_public(staff_client, was_ticked):
    Repository.objects.create(name="a/b", key="a/b", is_private=True)
    assert (
        'name="initial-is_private" value="True"'
        in staff_client.get(address("manage_repository")).text
    )
    staff_client.post(address("manage_repository"), {"initial-is_private": was_ticked})
    assert Repository.objects.get().is_private != was_ticked


def test_a_listed_maintainer_answers_as_one(base, staff_client):
    fix = comment("Upgrade it: run `pip install -U ledgerly` and try again.", "Helper")
    base.add(thread(1, LOG, comments=[fix, solved()[1]]))
    staff_client.post(address("manage_repository"), {"maintainers": "@helper"})
    base.settle()
    assert Answer.objects.get().role == "maintainer"


def test_syncing_can_be_stopped(staff_client):
    Repository.objects.create(name="a/b", key="a/b", sync_cursor={})
    assert "Stop syncing" in staff_client.get(address("manage_repository")).text
    assert "Stop syncing" not in staff_client.post(address("stop_syncing"), follow=True).text


def test_deleting_takes_the_repositorys_name(staff_client):
    store([thread(1)], Report())
    assert staff_client.get(address("delete_repository")).status_code == 200
    assert staff_client.post(address("delete_repository"), {"name": "acme"}).status_code == 400
    assert Thread.objects.exists()


def test_a_deleted_repository_leaves_search_at_once(base, staff_client):
    base.add(thread(1, LOG))
    staff_client.post(address("delete_repository"), {"name": "Acme/Ledgerly"})
    assert (search(LOG).results, Tombstone.objects.get().key) == ([], "acme/ledgerly")


def test_votes_are_counted_by_thread(staff_client):
    store([thread(1), thread(2), thread(3)], Report())
    for number, helped in [(1, True), (1, True), (1, False), (2, False), (2, False)]:
        Vote.objects.create(thread=Thread.objects.get(number=number), helped=helped)
    page = staff_client.get(reverse("vote_counts")).context["page"]
    assert [(row.number, row.helped, row.wrong) for row in page] == [(2, 0, 2), (1, 2, 1)]


def test_all_jobs_are_listed(staff_client):
    start_sync("acme/tool")
    assert "Sync of acme/tool" in staff_client.get(reverse("jobs")).text

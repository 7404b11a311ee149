import re

import pytest

from tests.pages.conftest import LOG, PAGE
from tests.threads import comment, solved, thread
from triage.models import Answer, Comment, Thread, Tombstone
from triage.records import Event


def test_the_answer_stands_above_the_failures_and_the_conversation(ledgerly, client):
    page = client.get(PAGE).text
    landmarks = ["pip install", 'class="traceback"', 'id="post-0"', 'id="post-1"', 'id="post-2"']
    places = [page.index(landmark) for landmark in landmarks]
    assert places == sorted(places)
    assert "The answer" in page[places[3] : places[4]]


def test_the_answer_of_a_linked_thread_is_followed(ledgerly, client):
    pointer = comment("Duplicate of #1", "keeper", association="OWNER")
    ledgerly.add(thread(2, LOG, comments=[pointer]))
    page = client.get("/threads/acme/ledgerly/2").text
    assert "from the linked thread" in page
    assert "pip install -U ledgerly" in page


def test_each_comment_shows_who_speaks(base, client):
    logins = ["closer", "reporter", "stale[bot]", "passer-by"]
    closed = [Event("closed", "closer")]
    base.add(thread(1, comments=[comment("Hello", login) for login in logins], events=closed))
    badges = re.findall(r'"badge[^>]*>(\w+)<', client.get(PAGE).text)
    assert badges == ["maintainer", "reporter", "bot"]


def test_comments_that_were_not_imported_are_counted(base, client):
    base.add(thread(1, comments=solved(), comment_count=5))
    assert "3 more comments" in client.get(PAGE).text


@pytest.mark.parametrize("path", ["acme/ledgerly/2", "acme/%00/1", f"acme/ledgerly/{9**30}"])
def test_a_missing_thread_is_not_found(ledgerly, client, path):
    page = client.get(f"/threads/{path}")
    assert (page.status_code, "There is no such page" in page.text) == (404, True)


def test_only_staff_see_the_controls(ledgerly, client, staff_client):
    for control in "Pin as the answer", "Delete this thread":
        assert control in staff_client.get(PAGE).text
        assert control not in client.get(PAGE).text


def test_staff_pin_an_answer(ledgerly, staff_client):
    page = staff_client.post(f"{PAGE}/posts/2/ruling", {"ruling": "pinned"}, follow=True)
    assert page.context["found"].answer.post == 2
    assert "Pinned by staff" in page.text


def test_staff_reject_an_answer_and_undo_that(ledgerly, staff_client):
    staff_client.post(f"{PAGE}/posts/1/ruling", {"ruling": "rejected"})
    assert not Answer.objects.filter(comment__post=1).exists()
    staff_client.post(f"{PAGE}/posts/1/ruling", {"ruling": ""})
    assert Answer.objects.get().comment.post == 1


@pytest.mark.parametrize(("post", "ruling", "status"), [(1, "best", 400), (9, "pinned", 404)])
def test_a_bad_ruling_is_refused(ledgerly, staff_client, post, ruling, status):
    page = staff_client.post(f"{PAGE}/posts/{post}/ruling", {"ruling": ruling})
    assert page.status_code == status


def test_deleting_asks_first_and_leaves_a_tombstone(ledgerly, staff_client):
    assert "Delete this thread?" in staff_client.get(f"{PAGE}/delete").text
    assert Thread.objects.exists()
    staff_client.post(f"{PAGE}/delete")
    assert not Thread.objects.exists()
    assert Tombstone.objects.get().key == "acme/ledgerly#1"


@pytest.mark.parametrize("action", ["delete", "posts/1/ruling"])
def test_only_staff_change_a_thread(ledgerly, client, django_user_model, action):
    assert client.post(f"{PAGE}/{action}", {"ruling": "pinned"}).url.startswith("/sign-in")
    client.force_login(django_user_model.objects.create_user("reader"))
    page = client.post(f"{PAGE}/{action}", {"ruling": "pinned"})
    assert (page.status_code, "needs a staff account" in page.text) == (403, True)
    assert Comment.objects.filter(ruling="").count() == 2

import re

import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from tests.managing.conftest import signed_in
from triage.admin import site
from triage.models import Repository, SavedSearch, Token, Tombstone

LISTS = ["/admin/", *(f"/admin/{m._meta.app_label}/{m._meta.model_name}/" for m in site._registry)]
ADD_TOKEN = "/admin/triage/token/add/"


def test_it_holds_nothing_that_the_pipeline_owns():
    assert set(site._registry) == {User, Token, Tombstone, SavedSearch}


@pytest.mark.parametrize("path", LISTS)
def test_it_is_for_staff_alone(client, reader, staff_client, path):
    assert client.get(path, follow=True).redirect_chain[-1][0] == f"{reverse('login')}?next={path}"
    assert signed_in(reader).get(path, follow=True).status_code == 403
    assert staff_client.get(path).status_code == 200


def test_its_own_login_takes_no_password(client, admin_user):
    reply = client.post("/admin/login/", {"username": "admin", "password": "password"})
    assert reply.url.startswith(reverse("login")) and "_auth_user_id" not in client.session


def test_a_new_token_is_shown_once(editor):
    client = signed_in(editor)
    reply = client.post(ADD_TOKEN, {"user": editor.pk, "name": "CI"})
    secret = re.search(r"tkb_[\w-]+", reply.text)[0]
    assert Token.holder_of(secret) == editor and "no-store" in reply["Cache-Control"]
    assert secret not in client.get(f"/admin/triage/token/{Token.objects.get().pk}/change/").text


def test_plain_staff_cannot_issue_anothers_token(editor, admin_user):
    signed_in(editor).post(ADD_TOKEN, {"user": admin_user.pk})
    assert not Token.objects.exists()


def test_plain_staff_cannot_take_over_or_revoke_a_token(editor, admin_user):
    own, theirs = Token(user=editor), Token(user=admin_user)
    own.issue(), theirs.issue()
    client = signed_in(editor)
    client.post(f"/admin/triage/token/{own.pk}/change/", {"user": admin_user.pk})
    client.post(f"/admin/triage/token/{theirs.pk}/delete/", {"post": "yes"})
    assert [token.user for token in Token.objects.order_by("pk")] == [editor, admin_user]


@pytest.mark.parametrize("path", ["add", "{pk}/change", "{pk}/password", "{pk}/delete"])
def test_plain_staff_cannot_change_users(editor, path):
    address = f"/admin/auth/user/{path.format(pk=editor.pk)}/"
    reply = signed_in(editor).post(address, {"username": "editor", "is_superuser": "on"})
    assert reply.status_code == 403


def test_a_superuser_grants_rights(staff_client, reader):
    rights = {"username": "reader", "is_active": "on", "is_staff": "on"}
    staff_client.post(f"/admin/auth/user/{reader.pk}/change/", rights)
    assert User.objects.get(username="reader").is_staff


def test_a_superuser_cannot_lock_themselves_out(staff_client, admin_user):
    staff_client.post(f"/admin/auth/user/{admin_user.pk}/change/", {"username": "admin"})
    chosen = {"action": "delete_selected", "_selected_action": admin_user.pk, "post": "yes"}
    staff_client.post("/admin/auth/user/", chosen)
    assert User.objects.filter(is_superuser=True, is_staff=True, is_active=True).exists()


def test_deleting_a_tombstone_restarts_the_sync(editor):
    cursor = {"repository_id": 5, "stage": "comments"}
    Repository.objects.create(name="a/b", key="a/b", sync_cursor=cursor)
    Tombstone.objects.create(key="a/b#1")
    chosen = {"action": "delete_selected", "_selected_action": "a/b#1", "post": "yes"}
    signed_in(editor).post("/admin/triage/tombstone/", chosen)
    assert (Tombstone.objects.count(), Repository.objects.get().sync_cursor) == (
        0,
        {"repository_id": 5},
    )


def test_a_saved_search_is_shown_as_text(editor):
    SavedSearch.objects.create(text="Traceback\n<b>KeyError</b>\n")
    assert "&lt;b&gt;KeyError" in signed_in(editor).get("/admin/triage/savedsearch/").text

import pytest

from triage.views.searching.accounts import ATTEMPTS_PER_MINUTE

ADMIN = {"username": "admin", "password": "password"}


@pytest.fixture(autouse=True)
def exposed(base, settings, admin_user):
    settings.LISTENS_BEYOND_LOOPBACK = True


def test_signing_in_opens_the_site_and_signing_out_shuts_it(client):
    assert "Sign in</h1>" in client.get("/", follow=True).text
    assert "What " in client.post("/sign-in", ADMIN, follow=True).text
    client.post("/sign-out")
    assert client.get("/").status_code == 302


def test_a_wrong_password_is_told(client):
    assert "correct username" in client.post("/sign-in", ADMIN | {"password": "x"}).text


def test_signing_in_never_leads_to_another_site(client):
    assert client.post("/sign-in", ADMIN | {"next": "https://example.org/"}).url == "/"


def test_past_the_limit_even_the_right_password_is_refused(client, one_minute):
    for _ in range(ATTEMPTS_PER_MINUTE):
        client.post("/sign-in", ADMIN | {"password": "guess"})
    page = client.post("/sign-in", ADMIN)
    assert (page.status_code, "too many attempts" in page.text) == (429, True)
    assert client.get("/").status_code == 302


def test_a_user_changes_their_password(staff_client, admin_user):
    new = "plum-anvil-41"
    fields = {"old_password": "password", "new_password1": new, "new_password2": new}
    assert "Your password is changed" in staff_client.post("/password", fields, follow=True).text
    admin_user.refresh_from_db()
    assert admin_user.check_password(new)


def test_changing_a_password_needs_a_user_even_on_loopback(client, settings):
    settings.LISTENS_BEYOND_LOOPBACK = False
    assert client.get("/password").url.startswith("/sign-in")

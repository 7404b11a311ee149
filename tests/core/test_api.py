import pytest

from tests.threads import solved, thread, traceback
from triage.indexes.live import live
from triage.models import Token

LOG = traceback("ValueError: ledger is out of balance", "main", "verify")


def ask(client, text=LOG, headers=None, **extra):
    return client.post("/api/search", {"text": text}, "application/json", headers=headers, **extra)


def bearer(user):
    return {"Authorization": f"Bearer {Token(user=user).issue()}"}


def test_a_search_keeps_the_contract(base, client):
    base.add(thread(7, LOG, repository="Acme/Ledgerly", comments=solved()))
    reply = ask(client).json()
    [failure], [result] = reply["failures"], reply["results"]
    assert (reply["verdict"], failure["language"], failure["type"]) == (
        "known",
        "python",
        "ValueError",
    )
    assert [frame["function"] for frame in failure["frames"]] == ["main", "verify"]
    assert (result["issue"], result["state"], result["match"]) == (
        "Acme/Ledgerly#7",
        "open",
        "same",
    )
    assert result["answer"]["comment_id"] == 7001
    assert result["answer"]["url"] == f"{result['url']}#issuecomment-7001"


def test_an_issue_has_its_answer_group_and_type(base, client):
    base.add(thread(7, traceback("ModuleNotFoundError: No module named 'ofx'"), comments=solved()))
    reply = client.get("/api/issues/ACME/ledgerly/7").json()
    assert (reply["issue"], reply["answer"]["grade"]) == ("acme/ledgerly#7", "confirmed")
    assert reply["failures"][0]["group"] and reply["failures"][0]["failure_type"]


@pytest.mark.parametrize("path", ["acme/ledgerly/8", f"acme/ledgerly/{10**30}", "a%00/b/1"])
def test_an_issue_that_is_not_there(base, client, path):
    assert client.get(f"/api/issues/{path}").status_code == 404


def test_secrets_in_a_paste_do_not_come_back(base, client):
    reply = ask(client, traceback("OSError: cannot reach postgres://kim:hunter22@db/books"))
    assert "kim:[masked]@db" in reply.json()["failures"][0]["message"]


@pytest.mark.parametrize("megabytes", [11, 40])
def test_a_huge_paste_is_refused(base, client, megabytes):
    reply = ask(client, "x" * megabytes * 2**20)
    assert (reply.status_code, "10 MB" in reply.json()["detail"]) == (413, True)


def test_health_waits_for_the_index(base, client, settings, tmp_path):
    assert client.get("/healthz").status_code == 200
    settings.DATA_DIR = tmp_path / "a-new-node"
    live.__init__()
    assert client.get("/healthz").status_code == ask(client).status_code == 503


EXPOSURES = [
    {"REMOTE_ADDR": "192.0.2.7"},
    {"HTTP_HOST": "kb.example.test"},
    {"HTTP_HOST": "localhost.example.test"},
    {"HTTP_X_FORWARDED_FOR": "192.0.2.7"},
    {"HTTP_X_FORWARDED_PROTO": "https"},
    {"HTTP_FORWARDED": "for=192.0.2.7"},
    {"HTTP_X_REAL_IP": "192.0.2.7"},
]


@pytest.mark.parametrize("exposure", EXPOSURES)
def test_a_request_from_elsewhere_needs_a_token(base, client, admin_user, exposure):
    assert ask(client, **exposure).status_code == 401
    assert ask(client, headers=bearer(admin_user), **exposure).status_code == 200
    assert client.get("/healthz", **exposure).status_code == 200


@pytest.mark.parametrize("name", ["LISTENS_BEYOND_LOOPBACK", "HAS_EXTERNAL_DATABASE", "SITE_URL"])
def test_a_reachable_instance_needs_a_login_unless_it_is_public(base, client, settings, name):
    setattr(settings, name, "http://kb.example.test")
    assert ask(client).status_code == 401
    settings.PUBLIC = True
    assert ask(client).status_code == 200


def test_a_private_repository_needs_a_login_even_in_public(base, client, settings, admin_user):
    settings.PUBLIC = True
    base.add(thread(7, LOG, is_private=True))
    assert ask(client).json()["results"] == []
    assert client.get("/api/issues/acme/ledgerly/7").status_code == 404
    assert len(ask(client, headers=bearer(admin_user)).json()["results"]) == 1


@pytest.mark.parametrize("header", ["Bearer ", "Bearer tkb_wrong"])
def test_a_wrong_token_is_refused_even_on_loopback(base, client, header):
    assert ask(client, headers={"Authorization": header}).status_code == 401


def test_the_token_of_a_disabled_user_is_refused(base, client, django_user_model):
    user = django_user_model.objects.create(username="gone", is_active=False)
    assert ask(client, headers=bearer(user)).status_code == 401


def test_search_is_rate_limited_only_when_reachable(base, client, settings, monkeypatch):
    monkeypatch.setattr("triage.access.time.time", lambda: 6000.0)
    settings.PUBLIC, settings.SEARCHES_PER_MINUTE = True, 2
    assert [ask(client).status_code for _ in range(3)] == [200, 200, 200]
    assert [ask(client, REMOTE_ADDR="192.0.2.7").status_code for _ in range(3)] == [200, 200, 429]

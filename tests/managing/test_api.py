import re

import pytest
from django.contrib.auth.models import User

from tests.managing.conftest import dump, run_jobs, signed_in, with_token
from tests.threads import comment, solved, thread, traceback
from triage.api.root import api as root
from triage.models import Answer, Job, Repository, Thread, Token, Tombstone, Vote
from triage.pipeline.storing import Report, store

SPEC = root.get_openapi_schema(path_prefix="/api/")["paths"]
OPERATIONS = [(m, path) for path in SPEC if path.startswith("/api/manage/") for m in SPEC[path]]


class Api:
    """Fails on a status that the OpenAPI document does not list."""

    def __init__(self, client):
        self.client = client

    def __call__(self, method, path, body=None, **options):
        path = f"/api/manage{path}"
        options.setdefault("content_type", "application/json")
        reply = getattr(self.client, method)(path, body, **options)
        [known] = [p for p in SPEC if re.fullmatch(re.sub("{.*?}", "[^/]+", p), path)]
        assert reply.status_code in SPEC[known][method]["responses"]
        return reply

    def upload(self, *files, **fields):
        return self.client.post("/api/manage/uploads", {"files": files, **fields})


@pytest.fixture
def api(editor):
    return Api(with_token(editor))


@pytest.fixture
def root_api(admin_user):
    return Api(with_token(admin_user))


@pytest.mark.parametrize(("method", "path"), OPERATIONS)
def test_every_operation_is_for_staff_alone(client, reader, editor, method, path):
    path = re.sub("{.*?}", "1", path).removeprefix("/api/manage")
    assert Api(client)(method, path).status_code == 401
    assert Api(with_token(reader))(method, path).status_code == 403
    assert Api(signed_in(reader))(method, path).status_code == 403
    if method != "get":
        assert Api(signed_in(editor, enforce_csrf_checks=True))(method, path).status_code == 403


def test_a_session_works_with_its_csrf_token(editor):
    client = signed_in(editor, enforce_csrf_checks=True)
    client.get("/manage")
    headers = {"X-CSRFToken": client.cookies["tracekb_csrf"].value}
    assert Api(client)("post", "/tokens", {}, headers=headers).status_code == 201


def test_an_upload_is_followed_to_its_end(base, api):
    reply = api.upload(dump(thread(1, traceback("KeyError: 'rows'"))))
    assert (reply.status_code, reply.json()["state"]) == (202, "queued")
    run_jobs()
    base.settle()
    job = api("get", f"/jobs/{reply.json()['id']}").json()
    assert job["report"]["added"] == 1 and all(stage["is_finished"] for stage in job["stages"])


def test_a_faulty_upload_is_refused(api):
    assert api.upload().status_code == 422
    assert api.upload(dump(), repository="tool").status_code == 422
    assert "one archive" in api.upload(*(dump() for _ in range(101))).json()["detail"]
    assert not Job.objects.exists()


def test_a_sync_is_started_cancelled_and_retried(api, tool):
    tool.add_issue("Crash")
    first = api("post", "/syncs", {"repository": "acme/tool"}).json()["id"]
    assert api("post", f"/jobs/{first}/retry").status_code == 409
    assert api("post", f"/jobs/{first}/cancel").json()["state"] == "cancelled"
    api("post", f"/jobs/{first}/retry")
    run_jobs()
    assert [job["state"] for job in api("get", "/jobs").json()] == ["done", "cancelled"]
    [listed] = api("get", "/repositories").json()
    assert (listed["threads"], listed["is_synced"], bool(listed["synced_at"])) == (1, True, True)


def test_a_change_leaves_the_other_settings_alone(api):
    Repository.objects.create(name="a/b", key="a/b", is_private=True, sync_cursor={})
    changed = api("patch", "/repositories/A/b", {"maintainers": ["Kim"], "is_synced": False}).json()
    assert (changed["is_private"], changed["maintainers"], changed["is_synced"]) == (
        True,
        ["kim"],
        False,
    )
    assert not api("patch", "/repositories/a/b", {"is_private": False}).json()["is_private"]


@pytest.mark.parametrize(
    ("path", "key"),
    [
        ("/repositories/acme/ledgerly", "acme/ledgerly"),
        ("/issues/acme/ledgerly/1", "acme/ledgerly#1"),
    ],
)
def test_deleting_leaves_a_tombstone(api, path, key):
    store([thread(1)], Report())
    assert [api("delete", path).status_code for _ in range(2)] == [204, 404]
    assert (Thread.objects.count(), Tombstone.objects.get().key) == (0, key)


def test_an_answer_is_pinned_and_the_pin_taken_back(api):
    store([thread(1, comments=[*solved(), comment("Or restart.")])], Report())
    posts = []
    for ruling in ("pinned", None):
        api("put", "/issues/acme/ledgerly/1/posts/3/ruling", {"ruling": ruling})
        posts.append(Answer.objects.get().comment.post)
    assert posts == [3, 1]
    assert api("put", "/issues/acme/ledgerly/1/posts/9/ruling", {"ruling": None}).status_code == 404


def test_votes_are_listed(api):
    store([thread(1)], Report())
    Vote.objects.create(thread=Thread.objects.get(), helped=False)
    [row] = api("get", "/votes").json()
    assert (row["issue"], row["helped"], row["wrong"]) == ("acme/ledgerly#1", 0, 1)


def test_a_superuser_adds_changes_and_deletes_a_user(root_api):
    added = root_api("post", "/users", {"username": "kim", "password": "long and unusual"}).json()
    assert root_api("patch", f"/users/{added['id']}", {"is_staff": True}).json()["is_staff"]
    assert User.objects.get(username="kim").check_password("long and unusual")
    root_api("delete", f"/users/{added['id']}")
    assert [user["username"] for user in root_api("get", "/users").json()] == ["admin"]


@pytest.mark.parametrize(
    "facts", [{"username": "admin"}, {"username": "a b"}, {"username": "k", "password": "short"}]
)
def test_a_faulty_user_is_refused(root_api, facts):
    assert root_api("post", "/users", facts).status_code == 422


def test_a_superuser_cannot_lock_themselves_out(root_api, admin_user):
    assert root_api("patch", f"/users/{admin_user.pk}", {"is_staff": False}).status_code == 409
    assert root_api("delete", f"/users/{admin_user.pk}").status_code == 409


def test_plain_staff_cannot_gain_rights(api, editor, root_api, admin_user):
    replies = [
        api("patch", f"/users/{editor.pk}", {"is_superuser": True}),
        api("post", "/users", {"username": "second", "is_superuser": True}),
        api("post", "/tokens", {"user_id": admin_user.pk}),
        api("delete", f"/tokens/{admin_user.tokens.get().pk}"),
    ]
    assert [reply.status_code for reply in replies] == [403, 403, 403, 404]


def test_a_token_works_until_it_is_revoked(root_api, reader):
    issued = root_api("post", "/tokens", {"user_id": reader.pk}).json()
    assert Token.holder_of(issued["secret"]) == reader
    assert issued["secret"] not in root_api("get", "/tokens").text
    root_api("delete", f"/tokens/{issued['id']}")
    assert Token.holder_of(issued["secret"]) is None

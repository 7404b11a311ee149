import io

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tests.github.server import FakeGitHub
from triage.dumps import write_export
from triage.jobs.running import run_next_job
from triage.jobs.syncing import start_sync
from triage.models import Job, Token

GITHUB_TOKEN = "s3cret-t0ken"


def dump(*records, name="issues.jsonl"):
    stream = io.BytesIO()
    write_export(records, stream)
    return SimpleUploadedFile(name, stream.getvalue())


def run_jobs():
    """Runs all that is due, and returns the newest job."""
    while run_next_job():
        pass
    return Job.objects.order_by("pk").last()


def synced(name="acme/tool"):
    start_sync(name)
    return run_jobs()


def signed_in(user, **options):
    client = Client(SERVER_NAME="localhost", **options)
    client.force_login(user)
    return client


def with_token(user):
    headers = {"Authorization": f"Bearer {Token(user=user).issue()}"}
    return Client(SERVER_NAME="localhost", enforce_csrf_checks=True, headers=headers)


@pytest.fixture(autouse=True)
def uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    return settings.MEDIA_ROOT


@pytest.fixture
def database_storage(db, settings, monkeypatch):
    monkeypatch.setattr("triage.storage.CHUNK_BYTES", 64)
    default = {"BACKEND": "triage.storage.DatabaseStorage"}
    settings.STORAGES = settings.STORAGES | {"default": default}


@pytest.fixture
def reader(db):
    return User.objects.create_user("reader")


@pytest.fixture
def editor(db):
    return User.objects.create_user("editor", is_staff=True)


@pytest.fixture
def github(db, settings):
    with FakeGitHub(GITHUB_TOKEN) as server:
        settings.GITHUB_URL, settings.GITHUB_TOKEN = server.url, GITHUB_TOKEN
        yield server


@pytest.fixture
def tool(github):
    return github.add_repository("acme/tool")

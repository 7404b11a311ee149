"""`tracekb doctor`, the status page, and the settings of a deployed node."""

import json
import socket
import subprocess
import sys
from datetime import timedelta

import httpx
import pytest
from click.testing import CliRunner
from django.contrib.auth.models import User
from django.core.exceptions import ImproperlyConfigured
from django.urls import reverse
from django.utils import timezone
from filelock import FileLock

from tests.deployment.outcome import LOGS, PATIENCE, THREADS, until
from tests.deployment.programs import Program
from tests.deployment.servers import free_port
from tests.processes import COMMAND, environment, tracekb
from triage.commands import doctor
from triage.jobs.presence import listening
from triage.jobs.workers import load_model
from triage.models import Change, Job, Space, Worker
from triage.pipeline.storing import Report, store

HTTPS = {"TRACEKB_SITE_URL": "https://tracekb.example.com"}


def examine():
    outcome = CliRunner().invoke(doctor.command, catch_exceptions=False)
    return outcome.exit_code, outcome.output


def test_doctor_passes_a_sound_base(base):
    base.add(THREADS[0])
    status, report = examine()
    assert status == 0 and "all-MiniLM-L6-v2 on " in report and "1 threads, up to date" in report


def test_doctor_says_who_would_finish_the_work(base):
    store([THREADS[0]], Report())
    status, report = examine()
    assert status == 1 and "1 to embed" in report and "Start `tracekb serve`" in report


def test_doctor_says_what_to_do_without_a_model(base, tmp_path):
    Space.objects.update(model=str(tmp_path / "no" / "model"))
    status, report = examine()
    assert status == 1 and "downloaded or loaded" in report and "TRACEKB_MODEL" in report


def test_doctor_reports_an_index_that_stays_behind(base, tmp_path):
    base.add(THREADS[0])
    Change.objects.create(threads=[1])
    Change.objects.update(created_at=timezone.now() - timedelta(hours=1))
    assert examine()[0] == 0
    with FileLock(tmp_path / "runner-index.lock"):
        status, report = examine()
    assert status == 1 and "tracekb reindex" in report


def test_a_failed_job_is_a_problem_until_it_is_started_again(base):
    Job.objects.create(title="a.json", state="failed", message="Torn.", finished_at=timezone.now())
    status, report = examine()
    assert status == 1 and "a.json: Torn." in report
    Job.objects.create(title="a.json", state="done")
    assert examine()[0] == 0


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        ("postgresql://kb:hunter2@127.0.0.1:{}/kb", "Start PostgreSQL"),
        ("postgresql://kb@127.0.0.1:{}/kb?password=hunter2", "Start PostgreSQL"),
        ("postgresql://kb:hunter2/x@127.0.0.1:{}/kb", "%-encoded"),
        ("postgresql://kb:1/hunter2@127.0.0.1:{}/kb", "%-encoded"),
    ],
)
def test_doctor_shows_no_password_of_a_database_that_fails(tmp_path, url, advice):
    outcome = tracekb(tmp_path, "doctor", TRACEKB_DATABASE_URL=url.format(free_port()))
    report = outcome.stdout + outcome.stderr
    assert outcome.returncode == 1 and advice in report and "hunter2" not in report


def test_the_status_page_is_for_staff(base, client, staff_client):
    assert "All is well" in staff_client.get("/manage/status").text
    assert client.get("/manage/status").status_code == 302
    client.force_login(User.objects.create_user("reader"))
    assert client.get("/manage/status").status_code == 403


def test_a_worker_without_a_recent_heartbeat_is_gone(db):
    worker = Worker.objects.create(host=socket.gethostname(), pid=1, roles=["embedding"])
    assert listening("embedding") == [worker] and not listening("jobs")
    Worker.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
    assert not listening("embedding")


@pytest.mark.parametrize("command", ["worker", "beat"])
def test_celery_commands_ask_for_a_broker(tmp_path, command):
    outcome = tracekb(tmp_path, command)
    assert outcome.returncode == 1 and "Set TRACEKB_BROKER_URL" in outcome.stderr


def test_a_worker_refuses_to_start_without_the_card_that_it_was_given(base, settings):
    settings.DEVICE = "cuda:99"
    with pytest.raises(ImproperlyConfigured, match="TRACEKB_DEVICE=cuda:99"):
        load_model()


def test_a_laptop_never_imports_celery(tmp_path):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "check"]
    imports = subprocess.run(command, env=environment(tmp_path), capture_output=True, text=True)
    assert "triage.views.status" in imports.stderr and "celery" not in imports.stderr


def test_djangos_deployment_checks_pass_behind_a_proxy(tmp_path, monkeypatch):
    monkeypatch.delenv("DJANGO_ALLOW_ASYNC_UNSAFE")
    outcome = tracekb(tmp_path, "check", "--deploy", "--fail-level", "WARNING", **HTTPS)
    assert outcome.returncode == 0, outcome.stderr


def test_behind_a_proxy_a_node_still_answers_its_own_machine(tmp_path):
    data = tmp_path / "data"
    with Program(data, tmp_path / "log", "serve", "--port", 0, **HTTPS) as serve:
        record = until(lambda: (data / "server.json").read_text())
        server = serve.server(json.loads(record)["token"])
        until(lambda: server.search(LOGS[0])["failures"])
        with httpx.Client(base_url=server.url, trust_env=False, timeout=PATIENCE) as client:
            assert client.get("/healthz").status_code in (200, 503)
            assert client.get("/").headers["Location"].startswith("https://")
            proxied = client.get("/", headers={"X-Forwarded-Proto": "https"})
            assert proxied.headers["Location"].startswith(reverse("login"))
            assert client.post("/api/search", json={"text": LOGS[0]}).status_code == 401

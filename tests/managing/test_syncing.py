from datetime import timedelta

import pytest
from django.db import IntegrityError
from django.urls import reverse
from django.utils import timezone

from tests.github.server import refusal
from tests.managing.conftest import GITHUB_TOKEN, run_jobs, synced
from tests.threads import thread, traceback
from triage.github import NO_TOKEN_NOTICE
from triage.jobs.queue import Refused, claim, running
from triage.jobs.running import find_due_jobs, retry
from triage.jobs.syncing import (
    KEPT_SYNCS,
    remove_repository,
    repository_name,
    start_sync,
    stop_syncing,
    sync,
)
from triage.models import Comment, Job, Repository, Thread, Tombstone
from triage.pipeline.removing import delete_repository, delete_thread
from triage.pipeline.repositories import lift_tombstone, set_private
from triage.pipeline.storing import Report, store
from triage.search import search


def synced_with(on_page):
    job = claim(start_sync("acme/tool").pk)
    with running(job):
        sync(job, on_page)
    return job


def an_hour_passes():
    earlier = timezone.now() - timedelta(minutes=61)
    Job.objects.exclude(finished_at=None).update(finished_at=earlier)
    Job.objects.update(due_at=earlier)
    Repository.objects.update(synced_at=earlier)


@pytest.mark.parametrize(
    "text",
    [
        " Acme/tool.js ",
        "https://github.com/Acme/tool.js",
        "https://www.github.com/Acme/tool.js/issues/12#issuecomment-3",
        "github.com/Acme/tool.js?tab=readme",
        "https://github.com/Acme/tool.js.git",
        "git@github.com:Acme/tool.js.git",
        "http://127.0.0.1:9/Acme/tool.js/",
    ],
)
def test_a_repository_is_named_by_its_name_or_address(text):
    assert repository_name(text) == "Acme/tool.js"


@pytest.mark.parametrize(
    "text", ["tool", "a/b/c", "../..", "a/b c", "https://git.example/a/b", "github.com/acme"]
)
def test_other_text_names_no_repository(text):
    with pytest.raises(Refused):
        repository_name(text)


def test_a_synced_issue_is_found_with_its_answer(base, tool, staff_client):
    log = traceback("KeyError: 'rows'")
    fix = "Upgrade it: run `pip install -U ledgerly` and try again."
    tool.add_issue("Crash", f"```\n{log}```", comments=[fix], closed=True)
    staff_client.post(reverse("sync"), {"repository": "ACME/tool"})
    job = run_jobs()
    base.settle()
    [result] = search(log).results
    assert (job.state, result.thread.name, result.answer.body) == ("done", "acme/tool#1", fix)


def test_the_next_sync_takes_what_changed(tool):
    kept, edited, deleted = (tool.add_issue(title) for title in ("Kept", "Edited", "Deleted"))
    synced()
    tool.edit(edited, title="New title")
    tool.delete(deleted)
    report = Report(**synced().report)
    assert (report.added, report.updated, report.removed) == (0, 1, 1)
    assert dict(Thread.objects.values_list("number", "title")) == {
        kept: "Kept",
        edited: "New title",
    }


def test_a_rate_limit_postpones_the_job_and_it_goes_on_from_its_cursor(github, tool, staff_client):
    for number in range(120):
        tool.add_issue(f"Issue {number}")
    github.quota = 3
    job = synced()
    assert 0 < Thread.objects.count() < 120 and find_due_jobs() == []
    assert f"until {job.waits_until:%H:%M} UTC" in staff_client.get(job.get_absolute_url()).text
    github.quota = None
    an_hour_passes()
    report = run_jobs().report
    assert (Job.objects.get().state, report["added"], report["unchanged"]) == ("done", 120, 0)


def test_a_failed_sync_is_retried_from_its_cursor(github, tool):
    tool.add_issue("Crash")
    github.fail_next(refusal(403, "Forbidden"))
    job = synced()
    assert (job.state, "403" in job.message) == ("failed", True)
    retry(job)
    assert (run_jobs().state, Thread.objects.count()) == ("done", 1)


def test_a_mistyped_name_leaves_no_repository(github):
    assert "Check the name" in synced("acme/toll").message
    assert not Repository.objects.exists()


def test_without_a_token_the_report_says_that_it_is_slow(tool, settings):
    settings.GITHUB_TOKEN = ""
    tool.add_issue("Crash", comments=["Same here"])
    assert synced().report["notes"] == [NO_TOKEN_NOTICE]
    assert Comment.objects.get().body == "Same here"


def test_the_token_reaches_no_page_row_or_log(github, tool, staff_client, caplog):
    caplog.set_level("INFO")
    tool.add_issue("Crash")
    synced()
    github.fail_next(refusal(401, f"Bad credentials: {GITHUB_TOKEN}"))
    page = staff_client.get(synced().get_absolute_url()).text
    assert "Bad credentials" in page
    assert (
        GITHUB_TOKEN
        not in f"{page}{caplog.text}{[*Job.objects.values(), *Repository.objects.values()]}"
    )


def test_a_private_repository_is_private_from_the_first_page(tool):
    tool.is_private = True
    tool.add_issue("Crash")
    store([thread(9, repository="acme/tool")], Report())
    seen = []
    synced_with(lambda: seen.append(Repository.objects.get().is_private))
    assert set(seen) == {True}


def test_a_sync_never_makes_a_repository_public(tool):
    synced()
    set_private(Repository.objects.get(), True)
    synced()
    assert Repository.objects.get().is_private


def test_a_repository_is_synced_again_after_the_interval(tool):
    synced()
    assert find_due_jobs() == []
    tool.add_issue("Later")
    an_hour_passes()
    assert find_due_jobs() == find_due_jobs() != []
    assert (run_jobs().is_scheduled, Job.objects.count(), Thread.objects.count()) == (True, 2, 1)


def test_a_failed_sync_waits_for_the_interval_too(github, tool):
    synced()
    an_hour_passes()
    github.repositories.clear()
    assert (run_jobs().state, Job.objects.count(), find_due_jobs()) == ("failed", 2, [])


def test_an_idle_poll_only_reads(tool, django_assert_num_queries):
    synced()
    with django_assert_num_queries(2):
        find_due_jobs()


def test_a_repository_has_one_unfinished_sync_at_most(db):
    assert start_sync("acme/tool") == start_sync("Acme/Tool")
    with pytest.raises(IntegrityError):
        Job.objects.create(kind="sync", repository_key="acme/tool")


def test_old_syncs_are_forgotten(db):
    for _ in range(KEPT_SYNCS + 5):
        start_sync("acme/tool")
        Job.objects.update(state="done")
    assert Job.objects.count() == KEPT_SYNCS + 1


def test_a_running_job_does_not_undo_stop_syncing(tool):
    tool.add_issue("Crash")
    job = synced_with(lambda: stop_syncing(Repository.objects.get()))
    an_hour_passes()
    assert (job.state, Repository.objects.get().sync_cursor, find_due_jobs()) == (
        "cancelled",
        None,
        [],
    )


@pytest.mark.parametrize("delete", [remove_repository, delete_repository])
@pytest.mark.parametrize("keeps_tombstone", [True, False])
def test_a_running_job_does_not_bring_a_deleted_repository_back(tool, delete, keeps_tombstone):
    def on_page():
        delete(Repository.objects.get())
        if not keeps_tombstone:
            Tombstone.objects.all().delete()

    tool.add_issue("Crash")
    assert synced_with(on_page).state in ("cancelled", "failed")
    assert not Repository.objects.exists()


def test_a_deleted_repository_is_refused(staff_client):
    Tombstone.objects.create(key="acme/tool")
    page = staff_client.post(reverse("sync"), {"repository": "acme/tool"})
    assert (page.status_code, "Delete its tombstone" in page.text) == (400, True)


def test_a_deleted_thread_comes_back_only_when_its_tombstone_goes(tool):
    first = tool.add_issue("First")
    tool.edit(first, title="Edited")
    tool.add_issue("Second")
    synced()
    delete_thread(Thread.objects.get(number=first))
    synced()
    assert Thread.objects.count() == 1
    lift_tombstone(Tombstone.objects.get())
    synced()
    assert Thread.objects.count() == 2

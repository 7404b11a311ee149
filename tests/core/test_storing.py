from datetime import timedelta

from tests.threads import START, comment, solved, thread, traceback
from triage import models, records
from triage.pipeline import reading
from triage.pipeline.gaps import Gaps
from triage.pipeline.removing import delete_repository, delete_thread
from triage.pipeline.samples import load_samples_if_empty
from triage.search import search
from triage.stats import stats

LOG = traceback("ValueError: ledger is out of balance")
FIX = "Set `strict=False` when you open the ledger, and it loads."


def test_importing_again_changes_nothing(base):
    base.add(thread(1, LOG, comments=solved()))
    changes = models.Change.objects.count()
    report = base.add(thread(1, LOG, comments=solved()))
    assert (report.added, report.updated, report.unchanged) == (0, 0, 1)
    assert models.Change.objects.count() == changes


def test_an_update_replaces_failures_and_their_vectors(base):
    base.add(thread(1, LOG))
    report = base.add(thread(1, traceback("KeyError: 'iban'"), day=1))
    assert report.updated == 1
    assert [row.reading.type for row in models.Failure.objects.all()] == ["KeyError"]
    assert models.Vector.objects.count() == stats()["embedded"] == 1


def test_repository_names_match_in_any_letter_case(base):
    base.add(thread(1, repository="Acme/Ledgerly"))
    base.add(thread(1, repository="acme/ledgerly", day=1), thread(2, repository="ACME/LEDGERLY"))
    assert sorted(t.name for t in models.Thread.objects.all()) == [
        "Acme/Ledgerly#1",
        "Acme/Ledgerly#2",
    ]


def test_equal_digests_are_embedded_once(base):
    base.add(thread(1, LOG), thread(2, LOG))
    assert (stats()["embedded"], models.Vector.objects.count()) == (2, 1)


def test_comments_wait_for_their_issue(base):
    base.add(records.Thread("acme/ledgerly", 1, comments=solved()))
    assert stats()["issues"] == 0
    base.add(thread(1, LOG))
    assert (stats()["comments"], models.Fragment.objects.count()) == (2, 0)


def test_comments_of_a_pull_request_do_not_wait_for_ever(base):
    base.add(records.Thread("acme/ledgerly", 1, comments=solved()))
    base.add(records.PullRequest("acme/ledgerly", 1))
    assert not models.Fragment.objects.exists()


def test_a_record_that_only_says_private_makes_the_repository_private(base):
    base.add(records.Thread("acme/ledgerly", 0, is_private=True))
    base.add(thread(1, LOG))
    assert search(LOG).results == []
    assert not models.Fragment.objects.exists()


def test_the_report_tells_of_missing_comments(base):
    gaps, batch = Gaps(), [thread(1, comment_count=5, comments=solved())]
    base.add(*batch)
    gaps.note(batch)
    assert "3 more comments" in gaps.notes()[0]


def test_secrets_are_masked_before_they_are_stored(base):
    token = "ghp_" + "a1B2" * 9
    base.add(thread(1, title=f"{token} fails", body=token, comments=[comment(f"use {token}")]))
    assert token not in repr(models.Thread.objects.get().as_record())


def test_failures_are_read_from_title_body_and_comments(base):
    other = comment(f"```\n{traceback('KeyError: 7')}```")
    base.add(thread(1, LOG, title="TypeError: amount must be a Decimal", comments=[other]))
    assert [(row.reading.type, row.post) for row in models.Failure.objects.all()] == [
        ("ValueError", 0),
        ("TypeError", 0),
        ("KeyError", 1),
    ]


def test_closing_another_persons_issue_makes_a_maintainer_of_earlier_answers(base):
    base.add(thread(1, LOG, comments=[comment(FIX, "kim"), comment("That worked!", "reporter")]))
    assert models.Answer.objects.get().role == "community"
    base.add(thread(2, state="closed", events=[records.Event("closed", "Kim", START)]))
    assert models.Answer.objects.get().role == "maintainer"


def test_new_rules_read_every_thread_again(base, monkeypatch):
    base.add(thread(1, LOG))
    models.Failure.objects.all().delete()
    monkeypatch.setattr(reading, "RULES", reading.RULES + 1)
    base.settle()
    assert stats()["failures"] == 1


def test_a_deleted_thread_leaves_search_at_once_and_stays_away(base):
    base.add(thread(1, LOG))
    delete_thread(models.Thread.objects.get())
    assert search(LOG).results == []
    report = base.add(thread(1, LOG, updated_at=START + timedelta(days=9)))
    assert (report.skipped, stats()["issues"], models.Vector.objects.count()) == (1, 0, 0)


def test_a_deleted_repository_stays_away(base):
    base.add(thread(1, LOG))
    delete_repository(models.Repository.objects.get())
    assert "deleted" in base.add(thread(2, LOG)).reasons[0]
    assert stats()["repositories"] == 0


def test_samples_fill_an_empty_base_and_go_with_the_first_import(base):
    load_samples_if_empty()
    assert stats()["issues"] >= 25
    base.add(records.Skipped("notes.txt", "", "no thread"))
    assert stats()["issues"] >= 25
    base.add(thread(1, LOG))
    load_samples_if_empty()
    assert stats()["issues"] == 1

import gzip
import io
import json
import stat
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner
from django.contrib.auth.models import User
from django.db import connection

from tests.managing.conftest import dump, run_jobs
from tests.threads import comment, solved, thread, traceback
from triage import records
from triage.commands import export
from triage.jobs import importing
from triage.jobs.queue import running
from triage.jobs.uploads import start_upload
from triage.models import (
    Answer,
    Comment,
    Decision,
    Repository,
    SavedSearch,
    Thread,
    Token,
    Tombstone,
    Vote,
)
from triage.pipeline import exporting
from triage.pipeline.restoring import NOT_FROM_UPLOADS
from triage.pipeline.storing import Report, store

pytestmark = pytest.mark.django_db

# Written once by `tracekb export`. Never write it again: it stands for the files that users hold.
FORMAT_1 = Path(__file__).parent / "export-format-1.jsonl"
FORMAT_1_TOKEN = "tkb_only-for-this-fixture"


def exported():
    stream = io.BytesIO()
    exporting.export_base(stream)
    return stream.getvalue()


def lines(data):
    return [json.loads(line) for line in data.splitlines()]


def imported(path):
    job = importing.start_file_import([str(path)], None)
    with running(job):
        importing.import_files(job)
    return Report(**job.report)


def uploaded(*entries):
    start_upload([dump(*entries)], None)
    return Report(**run_jobs().report)


def test_format_1_opens_with_all_that_it_holds(base):
    assert imported(FORMAT_1).reasons == []
    base.settle()
    private = Repository.objects.get(is_private=True)
    assert (private.name, private.listed_maintainers) == ("Acme/Vault", {"keeper"})
    assert private.sync_cursor["repository_id"] == 42
    assert Answer.objects.get(thread__number=1, post=0).comment.ruling == "pinned"
    assert Tombstone.objects.get().key == "acme/ledgerly#3"
    assert sorted(Vote.objects.values_list("helped", flat=True)) == [False, True, True]
    assert "KeyError" in SavedSearch.objects.get().text
    assert Token.holder_of(FORMAT_1_TOKEN).username == "editor"
    assert Decision.objects.get().text == "The rows column is missing"


def test_an_import_and_an_export_give_the_same_file_again(base):
    imported(FORMAT_1)
    assert lines(exported()) == lines(FORMAT_1.read_bytes())


def test_restoring_twice_changes_nothing(base):
    imported(FORMAT_1)
    first, report = exported(), imported(FORMAT_1)
    assert (exported(), report.added, report.updated, report.skipped) == (first, 0, 0, 0)


def test_an_existing_account_is_left_as_it_is():
    User.objects.create_user("editor", password="their own")
    report = imported(FORMAT_1)
    editor = User.objects.get()
    assert editor.check_password("their own") and not (editor.is_staff or editor.tokens.exists())
    assert "keep their own password" in report.notes[-1]


def test_an_upload_restores_no_account_and_no_sync_state():
    with FORMAT_1.open("rb") as stream:
        report = uploaded(*importing.read_dump(stream, "export"))
    assert NOT_FROM_UPLOADS in report.notes and Vote.objects.exists()
    assert not User.objects.exists() and not Token.objects.exists()
    assert not Repository.objects.filter(sync_cursor__isnull=False).exists()


def test_a_private_repository_is_private_from_its_first_batch(monkeypatch):
    monkeypatch.setattr(importing, "BATCH_RECORDS", 1)
    seen = set()
    job = importing.start_file_import([str(FORMAT_1)], None)
    vault = Repository.objects.filter(key="acme/vault")
    importing.import_files(job, lambda: seen.update(vault.values_list("is_private", flat=True)))
    assert seen == {True}


def test_a_cut_off_export_leaves_no_cursor_past_its_threads(tmp_path):
    (tmp_path / "cut").write_text("".join(FORMAT_1.read_text().splitlines(keepends=True)[:4]))
    assert "cut off" in imported(tmp_path / "cut").reasons[0]
    assert not Repository.objects.filter(sync_cursor__isnull=False).exists()


def test_an_export_neither_opens_nor_blocks_what_the_base_holds():
    store([thread(1, is_private=True)], Report())
    public = {"name": "acme/ledgerly", "is_private": False, "maintainers": []}
    deleted = {"key": "acme/ledgerly#1", "created_at": "2025-01-01T00:00:00Z"}
    uploaded(records.Entry("repository", public), records.Entry("tombstone", deleted))
    assert Repository.objects.get().is_private and not Tombstone.objects.exists()


def test_a_ruling_is_restored_onto_a_thread_that_was_synced_meanwhile():
    synced = thread(1, comments=[comment("Upgrade.")], has_all_comments=True)
    store([synced], Report())
    uploaded(replace(synced, comments=[replace(synced.comments[0], ruling="pinned")]))
    assert Comment.objects.get().ruling == "pinned"


@pytest.mark.parametrize(
    "entry",
    [
        records.Entry("hologram", {}),
        records.Entry("repository", {"name": "../..", "is_private": False, "maintainers": []}),
        records.Entry("votes", {"thread": "acme/ledgerly#1", "votes": [[True, "yesterday"]]}),
        records.Entry("tombstone", {}),
    ],
)
def test_a_faulty_entry_is_reported_and_the_rest_goes_in(entry):
    report = uploaded(entry, thread(1))
    assert (report.added, report.skipped, entry.kind in report.reasons[0]) == (1, 1, True)


def test_samples_are_left_out():
    store([thread(1, traceback("KeyError: 'rows'"), comments=solved())], Report(), as_samples=True)
    Vote.objects.create(thread=Thread.objects.get(), helped=True)
    assert lines(exported()) == [{"tracekb_export": 1}, {"end": 0}]


def test_a_write_during_an_export_neither_waits_nor_shows(transactional_db):
    def write():
        store([thread(2)], Report())
        connection.close()

    class Stream(io.BytesIO):
        def write(self, line):
            if b'"repository"' in line and not writer.ident:
                writer.start()
                writer.join(20)
                assert not writer.is_alive()
            return super().write(line)

    store([thread(1)], Report())
    writer, stream = threading.Thread(target=write), Stream()
    exporting.export_base(stream)
    assert (stream.getvalue().count(b'{"thread"'), Thread.objects.count()) == (1, 2)


@pytest.mark.parametrize(("name", "unpack"), [("kb.jsonl", bytes), ("kb.gz", gzip.decompress)])
def test_the_command_writes_a_file_for_its_owner_alone(tmp_path, name, unpack):
    store([thread(1)], Report())
    assert CliRunner().invoke(export.command, [str(tmp_path / name)]).exit_code == 0
    assert unpack((tmp_path / name).read_bytes()) == exported()
    assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o600


def test_a_dash_is_standard_output():
    assert CliRunner().invoke(export.command, ["-"]).stdout_bytes == exported()


def test_a_failed_export_leaves_the_earlier_file(tmp_path):
    store([thread(1)], Report())
    Thread.objects.update(events="damaged")
    (tmp_path / "kb.jsonl").write_text("earlier")
    assert CliRunner().invoke(export.command, [str(tmp_path / "kb.jsonl")]).exit_code == 1
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_a_missing_folder_is_named_as_the_fault(tmp_path):
    outcome = CliRunner().invoke(export.command, [str(tmp_path / "nowhere" / "kb.jsonl")])
    assert (outcome.exit_code, "folder that exists" in outcome.output) == (2, True)

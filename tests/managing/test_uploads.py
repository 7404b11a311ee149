import io
import json
import zipfile
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from tests.managing.conftest import dump, run_jobs
from tests.threads import thread
from triage.jobs.queue import Refused, cancel
from triage.jobs.running import retry
from triage.jobs.uploads import remove_spent_uploads, start_upload
from triage.models import Chunk, Job, Thread

pytestmark = pytest.mark.django_db

NAMELESS = json.dumps([{"number": 7, "title": "Crash", "body": "It stops."}]).encode()


def upload(client, *files, **fields):
    return client.post(reverse("upload"), {"files": files, **fields}, follow=True)


def test_the_request_only_queues_the_import(staff_client):
    page = upload(staff_client, dump(thread(1)))
    assert "Waiting for its turn" in page.text
    assert not Thread.objects.exists()


def test_the_job_imports_every_file_and_then_removes_them(staff_client, uploads):
    upload(staff_client, dump(thread(1)), dump(thread(2), thread(3)))
    assert len(list(uploads.iterdir())) == 2
    job = run_jobs()
    assert (job.state, job.report["added"], job.done) == ("done", 3, job.total)
    assert not list(uploads.iterdir())


def test_a_zip_is_read_out_of_the_database(staff_client, database_storage, uploads):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("issues.jsonl", dump(thread(1), thread(2)).read())
    upload(staff_client, SimpleUploadedFile("dump.zip", packed.getvalue()))
    assert Chunk.objects.count() > 1 and not uploads.exists()
    assert run_jobs().report["added"] == 2
    assert not Chunk.objects.exists()


def test_the_repository_field_names_a_dump_that_names_none(staff_client):
    file = SimpleUploadedFile("issues.json", NAMELESS)
    upload(staff_client, file, repository="https://github.com/acme/tool")
    run_jobs()
    assert Thread.objects.get().name == "acme/tool#7"


@pytest.mark.parametrize(
    ("count", "repository", "fault"), [(0, "", "at least one file"), (1, "tool", "OWNER/NAME")]
)
def test_a_faulty_form_starts_nothing(staff_client, count, repository, fault):
    page = upload(staff_client, *[dump(thread(1))] * count, repository=repository)
    assert (page.status_code, fault in page.text, Job.objects.count()) == (400, True, 0)


def test_a_file_name_stays_text(staff_client, uploads):
    upload(staff_client, SimpleUploadedFile("<b>..notes.json", b'{"a": 1}'))
    assert "notes" not in next(uploads.iterdir()).name
    page = staff_client.get(run_jobs().get_absolute_url()).text
    assert "&lt;b&gt;..notes.json: unknown format" in page and "<b>" not in page


def test_a_cancelled_upload_waits_for_its_retry(staff_client):
    job = start_upload([dump(thread(1))], None)
    staff_client.post(reverse("cancel_job", args=[job.pk]))
    assert (run_jobs().state, Thread.objects.count()) == ("cancelled", 0)
    remove_spent_uploads()
    staff_client.post(reverse("retry_job", args=[job.pk]))
    assert (run_jobs().state, Thread.objects.count()) == ("done", 1)


def test_a_job_that_is_done_is_not_retried():
    start_upload([dump(thread(1))], None)
    with pytest.raises(Refused):
        retry(run_jobs())


def test_files_that_nobody_retries_go_after_a_week(uploads):
    cancel(start_upload([dump(thread(1))], None))
    Job.objects.update(finished_at=timezone.now() - timedelta(days=8))
    remove_spent_uploads()
    assert not list(uploads.iterdir()) and not Job.objects.get().can_retry


def test_a_half_saved_upload_is_not_imported(database_storage):
    start_upload([dump(thread(1))], None)
    Chunk.objects.order_by("start").last().delete()
    job = run_jobs()
    assert (job.state, job.message) == (
        "failed",
        "issues.jsonl is not here in full. Upload it again.",
    )
    assert not Chunk.objects.exists()


def test_a_storage_that_fails_is_reported(staff_client, uploads):
    uploads.write_text("a file in the place of the folder")
    page = upload(staff_client, dump(thread(1)))
    assert "could not be saved" in page.text and "Retry" not in page.text

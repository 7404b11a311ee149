from datetime import timedelta

from django.utils import timezone

from tests.managing.conftest import dump, run_jobs
from tests.processes import wait_for
from tests.threads import thread, traceback
from triage.jobs.progress import _Watch, stages
from triage.jobs.queue import cancel, claim, report_progress, running
from triage.jobs.uploads import start_upload
from triage.models import Job, Vector
from triage.pipeline.storing import Report


def held_job(**facts):
    return claim(Job.objects.create(kind="sync", title="acme/tool", **facts).pk)


def test_time_left_comes_from_the_pace_of_this_attempt(db):
    job = held_job(done=500)
    report_progress(job, 600, 1000, Report())
    job.started_at -= timedelta(seconds=60)
    assert 240 <= stages(job)[0].seconds_left < 300


def test_a_shared_stage_counts_what_was_done_while_it_was_watched(base):
    errors = "KeyError: 'rows'", "ValueError: bad shape", "OSError: disk is full"
    start_upload([dump(*(thread(n, traceback(error)) for n, error in enumerate(errors)))], None)
    job = run_jobs()
    stages(job)
    Vector.objects.first().delete()
    [stage] = [stage for stage in stages(job) if stage.name == "embedding"]
    assert (stage.done, stage.total, stage.is_finished) == (1, 3, False)


def test_a_shared_stage_has_a_time_left_only_while_its_work_falls():
    watch = _Watch(left=300, start=timezone.now() - timedelta(seconds=10))
    watch.note(200)
    assert 19 < (watch.end - timezone.now()).total_seconds() < 30
    watch.note(250)
    assert watch.end is None


def test_the_page_refreshes_itself_until_all_is_searchable(base, staff_client):
    start_upload([dump(thread(1, traceback("KeyError: 'rows'")))], None)
    address = run_jobs().get_absolute_url()
    before = staff_client.get(address).text
    base.settle()
    after = staff_client.get(address).text
    assert 'http-equiv="refresh"' in before and "Everything is searchable" not in before
    assert 'http-equiv="refresh"' not in after and "Everything is searchable" in after


def test_a_cancellation_stands_when_the_job_ends_just_then(db):
    job = held_job()
    with running(job):
        cancel(job)
    assert job.state == "cancelled"


def test_the_lease_is_renewed_while_a_job_reports_nothing(transactional_db, settings):
    settings.LEASE_SECONDS = 0.3
    job = held_job()
    with running(job):
        assert wait_for(lambda: Job.objects.get().due_at > job.due_at, seconds=20)

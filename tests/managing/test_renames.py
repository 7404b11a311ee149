from tests.managing.conftest import synced
from tests.threads import comment, thread, traceback
from triage.models import Comment, Fragment, Repository, Thread, Tombstone, Vote
from triage.pipeline.removing import delete_thread
from triage.pipeline.rulings import set_maintainers
from triage.pipeline.storing import Report, store
from triage.records import Thread as Record
from triage.search import Filters, search


def names():
    return sorted(row.name for row in Thread.objects.all())


def test_threads_are_kept_and_found_under_the_new_name(base, tool):
    log = traceback("KeyError: 'rows'")
    tool.add_issue("Crash", log)
    tool.add_issue("Later")
    synced()
    base.settle()
    before = Thread.objects.get(number=1).pk
    tool.rename("beta/kit")
    job = synced()
    base.settle()
    found = search(log, filters=Filters(repositories=["beta/kit"])).results[0].thread
    assert (found.pk, found.name, "/beta/kit/" in found.url) == (before, "beta/kit#1", True)
    assert job.report["notes"] == ["acme/tool is now named beta/kit."]


def test_a_duplicate_still_points_to_its_original(base, tool):
    tool.close_as_duplicate(tool.add_issue("Again"), tool.add_issue("Original"))
    tool.add_issue("Later")
    synced()
    tool.rename("beta/kit")
    synced()
    base.settle()
    assert Thread.objects.get(number=1).references == ["beta/kit#2"]


def test_a_first_sync_by_the_old_name_uses_the_new_one(tool):
    tool.add_issue("Crash")
    tool.rename("beta/kit")
    assert (synced().title, names()) == ("beta/kit", ["beta/kit#1"])


def test_a_deleted_thread_stays_deleted(tool):
    number = tool.add_issue("Spam")
    synced()
    delete_thread(Thread.objects.get())
    tool.rename("beta/kit")
    tool.edit(number, title="More spam")
    assert (synced().state, names()) == ("done", [])


def test_waiting_comments_follow(tool):
    synced()
    store([Record("acme/tool", 50, comments=[comment("Early")])], Report())
    tool.rename("beta/kit")
    synced()
    assert Fragment.objects.get().key == "beta/kit#50"


def test_what_the_base_holds_under_the_new_name_is_taken_in(tool):
    tool.add_issue("Crash")
    synced()
    pinned = [comment("Upgrade.", ruling="pinned")]
    twin = thread(1, repository="beta/kit", comments=pinned, is_private=True, day=900)
    store([twin, thread(77, repository="beta/kit")], Report())
    other = Repository.objects.get(key="beta/kit")
    set_maintainers(other, "keeper")
    Vote.objects.create(thread=other.threads.get(number=1), helped=True)
    tool.rename("beta/kit")
    assert synced().state == "done"
    merged = Repository.objects.get()
    assert (names(), merged.is_private, merged.maintainers) == (
        ["beta/kit#1", "beta/kit#77"],
        True,
        "keeper",
    )
    assert Vote.objects.get().thread == Comment.objects.get(ruling="pinned").thread


def test_a_new_name_that_was_deleted_stops_the_sync(tool):
    tool.add_issue("Crash")
    synced()
    Tombstone.objects.create(key="beta/kit")
    tool.rename("beta/kit")
    assert "An admin deleted beta/kit" in synced().message
    assert names() == ["acme/tool#1"]


def test_two_different_repositories_are_never_merged(github, tool):
    other = github.add_repository("beta/kit")
    for repository in (tool, other):
        repository.add_issue("Crash")
        synced(repository.name)
    other.rename("beta/old-kit")
    tool.rename("beta/kit")
    assert "another repository of that name" in synced().message
    synced("beta/kit")
    assert names() == ["acme/tool#1", "beta/kit#1"]

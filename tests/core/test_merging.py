from dataclasses import replace
from datetime import timedelta

from tests.threads import START, comment, solved, thread
from triage.merging import merge
from triage.records import Comment, Event, Thread

LATER = START + timedelta(days=2)


def rich():
    return thread(1, "KeyError: 'a'", comments=solved(), state="closed", closed_at=START)


def test_a_newer_copy_wins():
    merged = merge(rich(), thread(1, title="Better title", updated_at=LATER))
    assert merged.title == "Better title"


def test_a_reopened_thread_loses_its_closing_date():
    merged = merge(rich(), thread(1, state="open", updated_at=LATER))
    assert (merged.state, merged.closed_at) == ("open", None)


def test_an_older_copy_only_fills_gaps():
    stored = thread(1, title="New", updated_at=LATER)
    merged = merge(stored, thread(1, title="Old", labels=["bug"]))
    assert (merged.title, merged.labels) == ("New", ["bug"])


def test_a_newer_but_poorer_copy_erases_nothing():
    poor = Thread("acme/ledgerly", 1, title="Crash report 1", updated_at=LATER)
    assert merge(rich(), poor) == replace(rich(), updated_at=LATER)


def test_comments_without_ids_or_authors_join_their_twins():
    bare = [Comment(one.body) for one in rich().comments]
    poor = Thread("acme/ledgerly", 1, title="Crash report 1", comments=bare)
    assert merge(rich(), poor) == rich()
    assert merge(poor, rich()) == rich()


def test_equal_comments_by_two_people_stay_two():
    one = thread(1, comments=[comment("+1", "ann")])
    other = Thread("acme/ledgerly", 1, comments=[Comment("+1", author="bo")])
    assert [c.author for c in merge(one, other).comments] == ["ann", "bo"]


def test_an_edited_comment_replaces_the_old_text():
    edited = replace(rich().comments[0], body="Edited", updated_at=LATER)
    merged = merge(rich(), Thread("acme/ledgerly", 1, comments=[edited]))
    assert [c.body for c in merged.comments] == ["Edited", "Thanks, that worked!"]


def test_a_deleted_comment_goes_and_an_old_dump_does_not_bring_it_back():
    synced = replace(rich(), comments=rich().comments[:1], has_all_comments=True, updated_at=LATER)
    merged = merge(rich(), synced)
    assert len(merged.comments) == len(merge(merged, rich()).comments) == 1


def test_a_ruling_survives_a_complete_newer_copy():
    stored = rich()
    stored.comments[0].ruling = "rejected"
    merged = merge(stored, replace(rich(), has_all_comments=True, updated_at=LATER))
    assert merged.comments[0].ruling == "rejected"


def test_one_event_from_two_sources_is_kept_once_with_all_facts():
    one = thread(1, events=[Event("closed", "keeper", START)])
    other = thread(1, events=[Event("closed", at=START, url="https://example.test/commit/1")])
    assert merge(one, other).events == [
        Event("closed", "keeper", START, "https://example.test/commit/1")
    ]

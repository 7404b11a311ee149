import pytest

from tests.dumps.examples import TEXT_THREAD, TRACEBACK, only
from triage.records import LOCAL_REPOSITORY, Comment


def test_a_thread_with_authors():
    thread = only(TEXT_THREAD)
    assert (thread.repository, thread.url, thread.state) == (LOCAL_REPOSITORY, "", "")
    assert (thread.title, thread.author) == ("Crash in café", "ana")
    assert thread.body == f"It’s broken:\n\n{TRACEBACK}"
    assert thread.comments == [Comment("Upgrade — please.", author="bo")]


def test_posts_without_blank_lines():
    assert only("Crash\n[ana]\nBroken\n[bo]\nUpgrade").comments == [Comment("Upgrade", author="bo")]


def test_the_number_never_changes():
    assert only(TEXT_THREAD).number == 121575319886271


@pytest.mark.parametrize("start", [TEXT_THREAD, f"error.txt\n\n{TRACEBACK}\n"])
def test_the_number_survives_more_comments(start):
    longer = only(start + "\n---\n\n[cy]\n\nThanks\n", "other.txt")
    assert (longer.number, longer.comments[-1].body) == (only(start).number, "Thanks")


@pytest.mark.parametrize("title", ["error.txt", "Crash #197"])
def test_equal_titles_do_not_collide(title):
    assert only(f"{title}\n{TRACEBACK}").number != only(f"{title}\n{TRACEBACK} 2").number


def test_a_titles_number_counts_within_a_repository():
    assert only(f"Crash #197\n{TRACEBACK}", repository="a/b").name == "a/b#197"
    assert only(f"Crash · Issue #197 · a/b\n{TRACEBACK}").name == "a/b#197"


def test_a_reference_in_a_title_is_not_its_number():
    assert only(f"Regression from #197\n{TRACEBACK}", repository="a/b").number != 197


def test_a_bare_traceback_is_named_by_its_error_and_kept_whole():
    thread = only(TRACEBACK)
    assert (thread.title, thread.body) == ("ValueError: bad size", TRACEBACK)


def test_a_log_full_of_terminal_codes():
    assert only("log\n" + "\x1b[32m=\x1b[0m\b\b\b\n" * 50 + TRACEBACK).body.endswith(TRACEBACK)


@pytest.mark.parametrize(
    "text",
    [
        "[tool]\nname = 1",
        "[ERROR]\n\nlost",
        "```\n\n[section]\n\n```",
        "[12]\n\nitems",
        "number,title\n1,a",
    ],
)
def test_look_alikes_stay_in_the_post(text):
    thread = only(f"[BUG] Crash\n\n[ana]\n\nBroken\n\n{text}\n")
    assert (thread.body, thread.comments) == (f"Broken\n\n{text}", [])


def test_a_fence_left_open_hides_no_post():
    thread = only("Crash\n\n[ana]\n\n```\nlog\n\n[bo]\n\nRun\n```\nup\n```\n")
    assert [comment.author for comment in thread.comments] == ["bo"]


def test_a_title_in_brackets_over_an_empty_post():
    thread = only("[BUG]\n\n[ana]\n")
    assert (thread.title, thread.author, thread.body) == ("[BUG]", "ana", "")


def test_no_break_spaces_are_spaces():
    assert only(TEXT_THREAD.replace(" ", "\xa0")) == only(TEXT_THREAD)


def test_plain_prose_is_no_thread():
    assert "no failure and no [author] line" in only("Shopping\n\nMilk and eggs\n").cause

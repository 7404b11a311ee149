from datetime import UTC, datetime

import pytest

from tests.answers.threads import ADVICE, HOME, maintainer, reporter, thread
from triage.answers import pick_answer
from triage.records import Event

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)
COMMIT = f"{HOME}/commit/4f2a9c1d"


def answer_to(body, **more):
    return pick_answer(thread(maintainer(body), reporter("It works now, thanks."), **more))


@pytest.mark.parametrize(
    ("body", "version"),
    [
        ("Fixed in 1.4.2.", "1.4.2"),
        ("This is fixed in version `2.0`, please upgrade.", "2.0"),
        ("Fixed in Widgets v3.1.0rc1", "3.1.0rc1"),
        (f"The fix is released: {HOME}/releases/tag/v0.8.3", "0.8.3"),
        ("This was fixed in Python 3.12, please upgrade.", ""),
    ],
)
def test_the_version_with_the_fix(body, version):
    assert answer_to(body).version == version


@pytest.mark.parametrize(
    ("body", "url"),
    [
        ("Fixed by #12.", f"{HOME}/pull/12"),
        ("Fixed in 4f2a9c1d.", COMMIT),
        (f"Fixed in {COMMIT}.", COMMIT),
    ],
)
def test_a_named_change_is_linked(body, url):
    answer = answer_to(body)
    assert (answer.grade, answer.fix_url) == ("fixed", url)


def test_a_fix_that_names_no_change_is_only_confirmed():
    assert answer_to("Fixed in the latest commit.").grade == "confirmed"


@pytest.mark.parametrize("event", [Event("closed", "Max", url=COMMIT), Event("fixed", url=COMMIT)])
def test_the_change_that_closed_the_thread_is_linked(event):
    answer = answer_to("Fixed.", events=[event])
    assert (answer.grade, answer.fix_url) == ("fixed", COMMIT)


def test_a_change_is_no_fix_once_the_thread_is_reopened():
    events = [Event("closed", "Max", url=COMMIT), Event("reopened", "Rita")]
    assert answer_to(ADVICE, events=events).fix_url == ""


def test_a_pull_request_that_was_not_merged_is_no_fix():
    answer = answer_to("Fixed by #12.", events=[Event("mentioned", url=f"{HOME}/pull/12")])
    assert (answer.grade, answer.fix_url) == ("confirmed", "")


def test_the_pull_request_merged_at_closing_is_linked():
    events = [Event("mentioned", url=f"{HOME}/pull/12", merged_at=NOON)]
    assert answer_to("I pushed a fix.", events=events, closed_at=NOON).fix_url == f"{HOME}/pull/12"


def test_a_link_to_another_host_is_not_offered_as_the_fix():
    assert answer_to("Fixed in https://example.org/acme/widgets/commit/4f2a9c1d").fix_url == ""

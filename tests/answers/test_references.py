import pytest

from tests.answers.threads import HOME, maintainer, thread
from triage.answers import referenced_threads
from triage.records import Event


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("Duplicate of #12", "acme/widgets#12"),
        ("See #12.", "acme/widgets#12"),
        ("#12", "acme/widgets#12"),
        ("Same as Other/Repo#3", "Other/Repo#3"),
        (f"The workaround is in {HOME}/issues/12#issuecomment-99", "acme/widgets#12"),
        ("See [#5](https://github.com/other/repo/issues/5)", "other/repo#5"),
    ],
)
def test_a_thread_that_is_offered(body, name):
    assert referenced_threads(thread(maintainer(body))) == [name]


@pytest.mark.parametrize(
    "body",
    [
        "This is not a duplicate of #12",
        "Fixed by #12",
        "See PR #12",
        f"See {HOME}/pull/12",
        "See `#12`",
        "See\n```\n#12 0x7f3a in main ()\n```",
        "See the trace:\n#1  0x00007f3a in raise () from libc.so.6\n#2  0x00007f3b in abort ()",
        "> Duplicate of #12\n\nWhy?",
        "See #7",
        "We began this work in #12.",
    ],
)
def test_no_thread_is_offered(body):
    assert referenced_threads(thread(maintainer(body))) == []


def test_a_number_known_to_be_a_pull_request_is_left_out():
    events = [Event("mentioned", url=f"{HOME}/pull/12")]
    assert referenced_threads(thread(maintainer("See #12"), events=events)) == []


def test_strongest_first_and_each_once():
    comments = maintainer("See #1. Also see #3."), maintainer("Duplicate of #2")
    discussion = thread(*comments, events=[Event("duplicate", url=f"{HOME}/issues/3")])
    assert referenced_threads(discussion) == ["acme/widgets#3", "acme/widgets#2", "acme/widgets#1"]

import pytest

from tests.answers.threads import maintainer, reporter, thread, visitor
from triage.answers import closers, role_of
from triage.records import Comment, Event


@pytest.mark.parametrize(
    ("comment", "role"),
    [
        (maintainer(""), "maintainer"),
        (visitor("", author="Listed"), "maintainer"),
        (reporter(""), "reporter"),
        (Comment("", author="rita"), "reporter"),
        (visitor(""), "community"),
        (Comment("", author="Vic"), "unknown"),
    ],
)
def test_role(comment, role):
    assert role_of(thread(), comment, {"listed"}) == role


@pytest.mark.parametrize("nobody", ["", "ghost"])
def test_two_nameless_authors_are_not_the_same_person(nobody):
    assert role_of(thread(author=nobody), Comment("", author=nobody), set()) == "unknown"


def test_closers_are_people_other_than_the_reporter():
    events = [Event("closed", actor) for actor in ("Rita", "stale[bot]", "Max", "")]
    assert closers(thread(events=[*events, Event("reopened", "Vic")])) == {"max"}

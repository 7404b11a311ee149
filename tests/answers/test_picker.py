import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.answers.threads import ADVICE, OTHER_ADVICE, maintainer, reporter, thread, visitor
from triage.answers import maintainer_reply, pick_answer, referenced_threads
from triage.records import Comment, Event

LOG = "\n```\nTraceback (most recent call last):\nKeyError: 'size'\n```"


def picked(*comments, **options):
    answer = pick_answer(thread(*comments), **options)
    return answer and (answer.position, answer.grade)


def test_advice_that_worked_is_confirmed():
    assert picked(maintainer(ADVICE), reporter("That worked, thanks!")) == (0, "confirmed")


def test_closing_confirms_nothing():
    closed = thread(maintainer(ADVICE), reporter("Thanks."), events=[Event("closed", "Rita")])
    assert pick_answer(closed).grade == "suggested"


@pytest.mark.parametrize(
    "reply", ["I'll try and report back if it works.", "Has anyone checked that it works?"]
)
def test_a_hope_or_a_question_confirms_nothing(reply):
    assert picked(maintainer(ADVICE), reporter(reply)) == (0, "suggested")


def test_the_reporters_own_fix_is_an_answer():
    answer = pick_answer(thread(reporter("I solved it by downgrading `protobuf` to 3.20.")))
    assert (answer.role, answer.grade) == ("reporter", "confirmed")


@pytest.mark.parametrize(
    "comment",
    [
        maintainer(ADVICE, is_bot=True),
        maintainer(ADVICE, is_hidden=True),
        visitor(ADVICE, author="helper[bot]"),
        maintainer(ADVICE, downvotes=5),
        maintainer(f"This is an automated response. {ADVICE}", upvotes=50),
        maintainer("Closing due to inactivity.", upvotes=50),
        maintainer("Could you share the full log and the output of `pip list`?", upvotes=50),
        maintainer("Duplicate of #3", upvotes=50),
        visitor("Same problem here with `widgets==2.1`.", upvotes=50),
        visitor(f"> {ADVICE}\n\nMe too", upvotes=50),
        reporter("Solved, thanks!", upvotes=50),
    ],
    ids=lambda comment: comment.body[:24],
)
def test_never_an_answer(comment):
    assert picked(comment) is None


@pytest.mark.parametrize(
    "reply", ["That didn't help.", "I still get the same error.", "No luck, sorry.", "还是不行"]
)
def test_advice_that_failed_is_no_answer(reply):
    assert picked(maintainer(ADVICE, upvotes=9), reporter(reply)) is None


def test_a_fix_after_failed_advice_does_not_confirm_that_advice():
    own_fix = reporter("That did not help. I solved it by reinstalling `widgets`, and it works.")
    assert picked(maintainer(ADVICE), own_fix) == (1, "confirmed")


@pytest.mark.parametrize("thanks", ["@vic that worked!", f"> {ADVICE}\n\nThat worked!"])
def test_thanks_go_to_whom_they_name_or_quote(thanks):
    comments = visitor(ADVICE), visitor(OTHER_ADVICE, "Wen"), reporter(thanks)
    assert picked(*comments) == (0, "confirmed")


def test_a_marked_answer_wins():
    marked = visitor("The third one.", is_marked_answer=True)
    assert picked(maintainer(ADVICE), reporter("That worked."), marked) == (2, "confirmed")


def test_a_rejected_comment_gives_way_to_the_next_best():
    comments = maintainer(OTHER_ADVICE), maintainer(ADVICE), reporter("That worked.")
    assert picked(*comments)[0] == 1
    assert picked(*comments, rejected={1})[0] == 0


@pytest.mark.parametrize("comment", [visitor("Same here."), visitor("Beep.", is_bot=True)])
def test_a_pinned_comment_is_the_answer(comment):
    assert picked(maintainer(ADVICE), comment, pinned=1) == (1, "suggested")


def test_a_thread_without_roles_or_state_has_answers_too():
    answer = pick_answer(thread(Comment(ADVICE, author="Max"), state=""))
    assert (answer.role, answer.grade) == ("unknown", "suggested")


class TestErrorInAComment:
    SOLVED = (maintainer(ADVICE), reporter("That worked, thanks!"))

    def test_its_own_answer_is_picked(self):
        later = visitor("I get a different error:" + LOG), maintainer(OTHER_ADVICE)
        assert picked(*self.SOLVED, *later, question=2) == (3, "suggested")

    def test_its_author_can_confirm(self):
        later = visitor(LOG), maintainer(OTHER_ADVICE), visitor("It works now.")
        assert picked(*self.SOLVED, *later, question=2) == (3, "confirmed")

    def test_another_error_does_not_get_the_threads_answer(self):
        assert picked(*self.SOLVED, visitor("I get a different error:" + LOG), question=2) is None

    def test_a_me_too_gets_the_earlier_answer(self):
        assert picked(*self.SOLVED, visitor("Same error here" + LOG), question=2)[0] == 0

    def test_unless_it_says_that_it_failed(self):
        failed = visitor("I did that, but still get the same error" + LOG)
        assert picked(*self.SOLVED, failed, question=2) is None

    def test_nor_does_a_reporter_who_pastes_the_error_after_the_advice(self):
        assert picked(maintainer(ADVICE), reporter(LOG), question=1) is None

    def test_a_log_given_on_request_gets_the_threads_answer(self):
        comments = maintainer("Can you post the log?"), reporter(LOG), *self.SOLVED
        assert picked(*comments, question=1) == (2, "confirmed")


class TestMaintainerReply:
    def test_the_most_useful_one_stands_beside_anothers_answer(self):
        discussion = thread(
            maintainer("Thanks for the report."),
            maintainer(OTHER_ADVICE),
            visitor(ADVICE, upvotes=8),
            reporter("@vic that worked!"),
            maintainer("Closing."),
        )
        assert maintainer_reply(discussion, set(), pick_answer(discussion)) == 1

    def test_none_beside_a_maintainers_answer(self):
        discussion = thread(maintainer(ADVICE), maintainer(OTHER_ADVICE))
        assert maintainer_reply(discussion, set(), pick_answer(discussion)) is None


PIECES = [
    "```",
    "`",
    "\n",
    "> ",
    "?",
    "^",
    "#1",
    "@vic ",
    "fixed in ",
    "1.2",
    "it works",
    " ",
    "if ",
]
BODIES = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=12).map("".join)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(BODIES, min_size=1, max_size=4))
def test_any_text_gives_an_answer_in_range_or_none(bodies):
    speakers = [maintainer, reporter, visitor, Comment]
    discussion = thread(*(speak(body) for speak, body in zip(speakers, bodies, strict=False)))
    for answer in filter(None, [pick_answer(discussion), pick_answer(discussion, question=0)]):
        assert answer.position in range(len(bodies))
        assert 0 <= answer.score <= 1
    assert discussion.name not in referenced_threads(discussion)

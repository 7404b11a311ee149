"""What holds whatever the score."""

from triage.answers.conversation import Turn
from triage.answers.wording import SUCCESS

NO_ANSWER_ALONE = frozenset({"me_too", "plea", "request", "inactive", "duplicate"})
BRIEF = 8  # words; "Solved it, thanks" does not say how


def is_ruled_out(turn: Turn) -> bool:
    """A notice, a "me too", a request for details, or advice that failed."""
    if "notice" in turn.cues or (turn.cues & NO_ANSWER_ALONE and not turn.offers_remedy):
        return True
    if "bare_success" in turn.cues and "shipped" not in turn.cues and len(turn.words) <= BRIEF:
        return True
    votes_against = (turn.comment.downvotes or 0) - (turn.comment.upvotes or 0)
    return votes_against > 1 or has_failed(turn)


def has_failed(turn: Turn) -> bool:
    """It failed for the asker, and nobody says that it worked for them."""
    if turn.speaker == "other" and turn.cues & SUCCESS:
        return False
    if any(_reports_success(reply) for reply in turn.replies):
        return False
    return any(
        "failed" in reply.cues for reply in turn.replies if reply.speaker in ("asker", "unknown")
    )


def has_witness(turn: Turn, turns: list[Turn]) -> bool:
    """Someone says that it worked or that a fix is in. Closing a thread says neither."""
    if turn.cues & SUCCESS or "shipped" in turn.cues:
        return True
    if turn.speaker == "asker" and turn.cues & {"admission", "cause"}:
        return True
    later = (t for t in turns if t.position > turn.position and t.speaker == "asker")
    return any(
        witness.cues & {"worked", "solved", "admission"} for witness in (*turn.replies, *later)
    )


def is_plainly_confirmed(turn: Turn) -> bool:
    """The asker replies that it worked, with no doubt and no fix of their own."""
    return any(
        reply.speaker == "asker"
        and {"worked", "bare_success"} <= reply.cues
        and not reply.cues & {"failed", "solved", "new_error", "log"}
        for reply in turn.replies
    )


def _reports_success(reply: Turn) -> bool:
    # "That did not help; I solved it by..." is a success of something else.
    return "worked" in reply.cues and not {"failed", "solved"} <= reply.cues

"""A thread as turns: who speaks, what they say, and who reacts to whom."""

from collections.abc import Set
from dataclasses import dataclass, field
from typing import Literal

from triage.answers.roles import identity, is_bot, role_of
from triage.answers.wording import read_wording
from triage.records import Comment, Thread

Speaker = Literal["asker", "maintainer", "other", "unknown"]

REMEDIES = frozenset(
    {"advice", "command", "action", "solved", "shipped", "worked", "cause", "unsupported"}
)
REACTIONS = frozenset({"worked", "failed", "thanks", "admission", "new_error", "will_try"})
CHATTER = frozenset({"me_too", "plea", "thanks", "closing"})
LOOK_BACK = 30  # turns; keeps the time linear in a thread of any length


@dataclass(slots=True, eq=False)
class Turn:
    position: int
    comment: Comment
    author: str
    speaker: Speaker
    words: tuple[str, ...]
    cues: frozenset[str]
    addressee: "Turn | None" = field(default=None, repr=False)
    replies: list["Turn"] = field(default_factory=list, repr=False)

    @property
    def side(self) -> str:
        return "asker" if self.speaker == "asker" else "helper"

    @property
    def offers_remedy(self) -> bool:
        return not REMEDIES.isdisjoint(self.cues)


def read_turns(thread: Thread, maintainers: Set[str], question: int | None = None) -> list[Turn]:
    """What people wrote after the opening post, or from the comment at `question` on."""
    asker = identity(thread.author if question is None else thread.comments[question].author)
    turns: list[Turn] = []
    for position in range(question or 0, len(thread.comments)):
        comment = thread.comments[position]
        if comment.is_hidden or is_bot(comment):
            continue
        author = identity(comment.author)
        asks = position == question or (author and author == asker)
        speaker = "asker" if asks else _helper(thread, comment, maintainers)
        words, cues, mentions = read_wording(comment.body)
        turn = Turn(position, comment, author, speaker, words, cues)
        if turns and (addressee := _addressee(turn, mentions, turns[-LOOK_BACK:])):
            turn.addressee = addressee
            addressee.replies.append(turn)
        turns.append(turn)
    return turns


def _helper(thread: Thread, comment: Comment, maintainers: Set[str]) -> Speaker:
    role = role_of(thread, comment, maintainers)
    return role if role == "maintainer" or role == "unknown" else "other"


def _addressee(turn: Turn, mentions: Set[str], earlier: list[Turn]) -> Turn | None:
    """The turn that this one quotes, else the last by someone it names, else the last of all."""
    others = [other for other in earlier if other.author != turn.author or not turn.author]
    if quoted := _quoted(turn, others):
        return quoted
    if mentions:
        others = [other for other in others if other.author in mentions] or others
    if turn.cues & REACTIONS:
        # "That worked" is not about a "me too" that came in between.
        others = [o for o in others if o.offers_remedy or not o.cues & CHATTER] or others
    return others[-1] if others else None


def _quoted(turn: Turn, others: list[Turn]) -> Turn | None:
    if not turn.comment.body.startswith(">"):
        return None
    words = turn.comment.body[:60].partition("\n")[0].strip("> \r")
    sources = (other for other in others if other.comment.body.find(words, 0, 4000) >= 0)
    return next(sources, None) if len(words) > 10 else None

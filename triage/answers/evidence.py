"""The named facts about each turn, which the weights apply to."""

from collections.abc import Iterable

from triage.answers.conversation import Turn
from triage.records import Thread

OUTCOMES = frozenset({
    "admission", "advice", "bare_success", "failed", "glad", "log", "me_too",
    "new_error", "shipped", "solved", "success_with_means", "thanks", "worked",
})  # fmt: skip
AT_CLOSING = 3600  # seconds either way


def gather_facts(thread: Thread, turns: list[Turn]) -> list[list[str]]:
    merged = any(
        event.merged_at or event.kind == "fixed" or (event.kind == "closed" and event.url)
        for event in thread.events
    )
    common = [f"thread {thread.state or 'without state'}", f"turns {_size(len(turns), 4)}"]
    if merged:
        common.append("thread has merged change")
    if any(event.kind == "closed" and event.actor == thread.author for event in thread.events):
        common.append("thread closed by reporter")
    before = _outcomes("earlier", turns)
    after = _outcomes("later", reversed(turns))[::-1]
    return [
        [
            *common,
            *before[index],
            *after[index],
            *_said(turn, merged),
            *_exchange(turn),
            *_place(thread, turns, index),
        ]
        for index, turn in enumerate(turns)
    ]


def _size(count: int, largest: int) -> int:
    """The count's power of two, so that similar counts share a weight."""
    return 1 << min(count.bit_length(), largest) >> 1


def _outcomes(when: str, turns: Iterable[Turn]) -> list[list[str]]:
    """For each turn, what was said in those that `turns` yields before it."""
    said: set[str] = set()
    outcomes = []
    for turn in turns:
        outcomes.append(list(said))
        said.update([f"{when} {turn.side} says {cue}" for cue in turn.cues & OUTCOMES])
    return outcomes


def _said(turn: Turn, merged: bool) -> list[str]:
    side = turn.side
    facts = [f"by {turn.speaker}", f"{side} words {_size(len(turn.words), 7)}"]
    facts += [f"says {cue}" for cue in turn.cues]
    facts += [f"{turn.speaker} says {cue}" for cue in turn.cues]
    if merged:
        facts += [f"with merged change says {cue}" for cue in turn.cues]
    if not turn.offers_remedy:
        facts.append(f"{side} offers no remedy")
    if turn.comment.upvotes:
        facts.append(f"upvotes {_size(turn.comment.upvotes, 3)}")
    return facts


def _exchange(turn: Turn) -> set[str]:
    facts = {f"{reply.side} replies {cue}" for reply in turn.replies for cue in reply.cues}
    if turn.addressee:
        facts.add(f"answers {turn.addressee.speaker}")
        if turn.addressee.offers_remedy:
            facts.add(f"{turn.side} answers remedy")
        facts.update([f"answers {cue}" for cue in turn.addressee.cues])
    return facts


def _place(thread: Thread, turns: list[Turn], index: int) -> list[str]:
    turn = turns[index]
    facts = [f"{turn.side} is first"] if index == 0 else []
    if turn is turns[-1]:
        facts.append(f"{turn.side} is last")
    elif turn.author and turn.author == turns[index + 1].author:
        facts.append("author goes on")
    if thread.closed_at and turn.comment.created_at:
        wait = (thread.closed_at - turn.comment.created_at).total_seconds()
        when = "at" if abs(wait) < AT_CLOSING else "before" if wait > 0 else "after"
        facts.append(f"{turn.side} {when} closing")
    return facts

"""Joins two copies of a thread: the newer one wins, and the other fills its gaps."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import fields, replace
from datetime import datetime
from typing import TypeVar

from triage.records import Comment, Event, Thread

Part = TypeVar("Part", Thread, Comment, Event)


def merge(stored: Thread, incoming: Thread) -> Thread:
    is_newer = _is_newer(stored, incoming)
    winner, other = (incoming, stored) if is_newer else (stored, incoming)
    merged = _filled(winner, other)
    if winner.state and winner.state != other.state:
        merged.closed_at, merged.state_reason = winner.closed_at, winner.state_reason
    if winner.has_all_comments and winner.body is not None:
        merged.body = winner.body
    if stored.title is not None:
        merged.repository = stored.repository
    merged.comments = _merge_comments(stored, incoming, is_newer)
    merged.events = in_order([*winner.events, *other.events])
    return merged


def _is_newer(stored: Thread, incoming: Thread) -> bool:
    if incoming.title is None or stored.title is None:
        return incoming.title is not None
    if stored.updated_at is None:
        return incoming.updated_at is not None or len(incoming.comments) >= len(stored.comments)
    if incoming.updated_at == stored.updated_at:
        return incoming.has_all_comments
    return incoming.updated_at is not None and incoming.updated_at > stored.updated_at


def _filled(winner: Part, other: Part) -> Part:
    gaps = {
        field.name: getattr(other, field.name)
        for field in fields(winner)
        if _is_gap(getattr(winner, field.name)) and getattr(other, field.name) is not None
    }
    return replace(winner, **gaps)


def _is_gap(value: object) -> bool:
    return value is None or value is False or value == ""


def _merge_comments(stored: Thread, incoming: Thread, is_newer: bool) -> list[Comment]:
    is_complete = is_newer and incoming.has_all_comments
    comments = list(stored.comments)
    seen = set()
    for comment, place in _paired(stored.comments, incoming.comments):
        if place is not None:
            comments[place] = _merge_comment(comments[place], comment, is_newer, is_complete)
            seen.add(place)
        elif is_newer or not _was_deleted(comment, stored):
            seen.add(len(comments))
            comments.append(comment)
    if is_complete:
        comments = [comments[place] for place in sorted(seen)]
    if all(comment.created_at for comment in comments):
        comments.sort(key=lambda comment: comment.created_at or 0)
    return comments


def _was_deleted(comment: Comment, stored: Thread) -> bool:
    return stored.has_all_comments and not _is_after(comment.created_at, stored.updated_at)


def _merge_comment(stored: Comment, incoming: Comment, is_newer: bool, is_whole: bool) -> Comment:
    if is_whole:
        return replace(incoming, ruling=stored.ruling or incoming.ruling)
    if incoming.updated_at and stored.updated_at != incoming.updated_at:
        is_newer = _is_after(incoming.updated_at, stored.updated_at or stored.created_at)
    merged = _filled(incoming, stored) if is_newer else _filled(stored, incoming)
    return replace(merged, ruling=stored.ruling or incoming.ruling)


def _is_after(one: datetime | None, other: datetime | None) -> bool:
    return one is not None and other is not None and one > other


def _paired(stored: list[Comment], incoming: list[Comment]) -> Iterator[tuple[Comment, int | None]]:
    """Each incoming comment with the place of its stored twin, by the surest sign both have."""
    places: defaultdict[Hashable, list[int]] = defaultdict(list)
    for place, comment in enumerate(stored):
        for sign in _signs(comment):
            places[sign].append(place)
    taken: set[int] = set()
    for comment in incoming:
        candidates = (place for sign in _signs(comment) for place in places[sign])
        twin = next(
            (p for p in candidates if p not in taken and _may_be_twins(stored[p], comment)), None
        )
        if twin is not None:
            taken.add(twin)
        yield comment, twin


def _signs(comment: Comment) -> Iterator[Hashable]:
    if comment.github_id is not None:
        yield comment.github_id
    text = " ".join(comment.body.split())
    yield (comment.author.lower(), comment.created_at, text)
    if comment.author and comment.created_at:
        yield (comment.author.lower(), comment.created_at)
    yield text


def _may_be_twins(one: Comment, other: Comment) -> bool:
    if one.github_id is not None and other.github_id is not None:
        return one.github_id == other.github_id
    if one.created_at and other.created_at and abs(one.created_at - other.created_at).days > 0:
        return False
    logins = {comment.author.lower().removesuffix("[bot]") for comment in (one, other)}
    return len(logins - {""}) <= 1


def in_order(events: list[Event]) -> list[Event]:
    """Sorted by time, with each event once."""
    merged: dict[Hashable, Event] = {}
    for event in events:
        key = (event.kind, event.url if event.kind in ("mentioned", "fixed") else event.at)
        merged[key] = _filled(merged[key], event) if key in merged else event
    return sorted(merged.values(), key=lambda event: event.at.timestamp() if event.at else 0)

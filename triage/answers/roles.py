"""Who is speaking in a thread."""

import re
from collections.abc import Set
from typing import Literal

from triage.records import Comment, Thread

Role = Literal["maintainer", "reporter", "community", "unknown"]

MAINTAINER_ASSOCIATIONS = frozenset({"OWNER", "MEMBER", "COLLABORATOR"})
# Many sources have no bot flag, and many bots run under ordinary accounts.
BOT_LOGIN = re.compile(r"^app/|(?:\[bot\]|[-_](?:ro)?bot)$|^(?:stale|github-actions|dependabot)$")
DELETED_ACCOUNT = "ghost"


def identity(login: str) -> str:
    """A login to compare by, or "" where it could be anyone."""
    return "" if login.lower() == DELETED_ACCOUNT else login.lower()


def is_bot(comment: Comment) -> bool:
    return comment.is_bot or bool(BOT_LOGIN.search(comment.author.lower()))


def role_of(thread: Thread, comment: Comment, maintainers: Set[str] = frozenset()) -> Role:
    author = identity(comment.author)
    if comment.association in MAINTAINER_ASSOCIATIONS or (author and author in maintainers):
        return "maintainer"
    if author and author == identity(thread.author):
        return "reporter"
    return "community" if comment.association else "unknown"


def closers(thread: Thread) -> set[str]:
    """People who closed someone else's thread, which takes a maintainer's rights."""
    if not thread.author:
        return set()
    actors = {identity(event.actor) for event in thread.events if event.kind == "closed"}
    bots = {identity(comment.author) for comment in thread.comments if comment.is_bot}
    others = actors - bots - {"", identity(thread.author)}
    return {actor for actor in others if not BOT_LOGIN.search(actor)}

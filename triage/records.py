"""What dumps and GitHub yield, and the pipeline stores.

None and "" mean that the source did not say. Times carry a time zone.
"""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

LOCAL_REPOSITORY = "local/threads"

REPOSITORY = r"(?!\.+/)[A-Za-z0-9_.-]{1,100}/(?!\.+(?![\w.-]))[A-Za-z0-9_.-]{1,100}"

EventKind = Literal["closed", "reopened", "duplicate", "mentioned", "fixed"]


@dataclass(slots=True)
class Comment:
    body: str
    github_id: int | None = None
    url: str = ""
    author: str = ""
    association: str = ""  # GitHub's author_association, in upper case
    is_bot: bool = False
    created_at: datetime | None = None
    updated_at: datetime | None = None
    upvotes: int | None = None  # +1, heart, hooray and rocket reactions
    downvotes: int | None = None  # -1 and confused reactions
    is_hidden: bool = False
    is_marked_answer: bool = False
    ruling: Literal["pinned", "rejected", ""] = ""  # by tracekb's staff; only exports carry it


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened to a thread. `url` points at the evidence.

    closed     by `actor`; `url` is the closing commit, if one closed it
    duplicate  `url` is the original, if the source names it
    mentioned  by the pull request at `url`, which was merged if `merged_at` is set
    fixed      by the merged pull request at `url`, which says that it closes this thread
    """

    kind: EventKind
    actor: str = ""
    at: datetime | None = None
    url: str = ""
    merged_at: datetime | None = None


@dataclass(slots=True)
class Thread:
    """An issue, or with no title a fragment of one: comments or events that came apart from it."""

    repository: str
    number: int
    title: str | None = None
    body: str | None = None
    url: str = ""
    state: Literal["open", "closed", ""] = ""
    state_reason: str = ""  # in lower case
    author: str = ""
    association: str = ""
    labels: list[str] | None = None
    created_at: datetime | None = None
    updated_at: datetime | None = None
    closed_at: datetime | None = None
    comment_count: int | None = None  # as the source counts them, however many it holds
    comments: list[Comment] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    is_private: bool | None = None
    has_all_comments: bool = False  # a comment that is not here was deleted

    @property
    def name(self) -> str:
        return f"{self.repository}#{self.number}"


@dataclass(frozen=True, slots=True)
class PullRequest:
    """This number is no thread, so fragments that wait for it can go."""

    repository: str
    number: int


@dataclass(frozen=True, slots=True)
class Removal:
    """An issue that was deleted at its source, or transferred away."""

    repository: str
    number: int


@dataclass(frozen=True, slots=True)
class Entry:
    """Something in an export that is not a thread: curation, users, tombstones."""

    kind: str
    data: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Skipped:
    file: str
    position: str  # "line 12", "record 3", or "" for the whole file
    cause: str

    def __str__(self) -> str:
        return f"{', '.join(filter(None, [self.file, self.position]))}: {self.cause}"


Record = Thread | PullRequest | Removal | Entry | Skipped


def is_repository_name(name: str) -> bool:
    return re.fullmatch(REPOSITORY, name) is not None

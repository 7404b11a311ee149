"""What an export holds beside threads. These shapes are part of its format."""

from datetime import datetime
from typing import Annotated, Any, ClassVar

import msgspec
from msgspec import Meta, Struct

from triage import records

Moment = Annotated[datetime, Meta(tz=True)]
RepositoryName = Annotated[str, Meta(pattern=rf"\A{records.REPOSITORY}\Z")]
ThreadName = Annotated[str, Meta(pattern=rf"\A{records.REPOSITORY}#[0-9]{{1,19}}\Z")]
Name = Annotated[str, Meta(max_length=150)]


class Shape(Struct):
    kind: ClassVar[str]

    def as_entry(self) -> records.Entry:
        return records.Entry(self.kind, msgspec.to_builtins(self))


class Repository(Shape):
    kind = "repository"
    name: RepositoryName
    is_private: bool
    maintainers: list[str]


class Sync(Shape):
    kind = "sync"
    repository: RepositoryName
    cursor: dict[str, Any]
    synced_at: Moment | None


class Tombstone(Shape):
    kind = "tombstone"
    key: Annotated[str, Meta(pattern=rf"\A{records.REPOSITORY}(?:#[0-9]{{1,19}})?\Z")]
    created_at: Moment


class Votes(Shape):
    kind = "votes"
    thread: ThreadName
    votes: list[tuple[bool, Moment]]  # whether it helped, and when


class SavedSearch(Shape):
    kind = "saved_search"
    key: Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_-]{1,32}\Z")]
    text: str
    options: dict[str, str]
    created_at: Moment


class Token(Struct):
    name: Annotated[str, Meta(max_length=100)]
    hashed: Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
    created_at: Moment


class Account(Shape):
    kind = "account"
    username: Annotated[str, Meta(min_length=1, max_length=150)]
    password: Annotated[str, Meta(max_length=128)]  # its hash
    email: Annotated[str, Meta(max_length=254)]
    first_name: Name
    last_name: Name
    is_active: bool
    is_staff: bool
    is_superuser: bool
    date_joined: Moment
    last_login: Moment | None
    tokens: list[Token]


ACCOUNT_FIELDS = [name for name in Account.__struct_fields__ if name != "tokens"]

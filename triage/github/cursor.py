"""How far a repository's sync has come. The caller keeps it as JSON."""

from datetime import datetime, timedelta
from typing import Literal

import msgspec

_HIGHEST_TRACKED = 2**23


class Position(msgspec.Struct):
    """A place in a list that is sorted by update time."""

    newest: datetime | None = None
    """The latest update that has been read."""
    since: str | None = None
    """What the request for the current page asks for."""
    page: str | None = None
    """GitHub's link or cursor for the current page; None for the first."""
    handled: dict[str, datetime] = {}
    """Items so near to `newest` that the next request returns them again."""

    def advance(self, updated_at: datetime | None) -> None:
        self.newest = max(filter(None, [self.newest, updated_at]), default=None)

    def restart(self) -> bool:
        """Starts a new listing at the newest update. False if that would be the same listing."""
        if self.newest is None:
            return False
        start = self.newest - timedelta(seconds=1)  # more can happen within the same second
        since = f"{start:%Y-%m-%dT%H:%M:%SZ}"
        if since == self.since:
            return False
        self.since, self.page = since, None
        self.handled = {key: at for key, at in self.handled.items() if at >= start}
        return True

    def finish(self) -> None:
        self.restart()
        self.page = None


class Census(msgspec.Struct):
    """A count of the issues that still exist, to find those that do not."""

    present: str = "0"
    """One bit for each issue number, in hexadecimal."""
    page: str | None = None
    is_listed: bool = False
    checked_up_to: int = -1

    def add(self, numbers: list[int]) -> None:
        bits = int(self.present, 16)
        for number in numbers:
            bits |= 1 << number if number < _HIGHEST_TRACKED else 0
        self.present = f"{bits:x}"

    def missing(self, numbers: set[int]) -> list[int]:
        bits = f"{int(self.present, 16):b}"[::-1]
        return sorted(n for n in numbers if n > self.checked_up_to and bits[n : n + 1] != "1")


class Cursor(msgspec.Struct):
    has_token: bool = False
    repository_id: int | None = None
    name: str = ""
    is_private: bool = True
    stage: Literal["start", "issues", "comments", "removals"] = "start"
    is_first_run: bool = True
    total: int | None = None
    issues: Position = msgspec.field(default_factory=Position)
    comments: Position = msgspec.field(default_factory=Position)
    census: Census | None = None
    last_census: datetime | None = None
    surplus: int | None = None
    """How many more issues GitHub had than the base after the last census."""
    back_offs: int = 0

"""What the fake GitHub holds, and the ways to change it."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count

_ids = count(3_000_000_000)


@dataclass
class Post:
    body: str
    author: str
    association: str
    created_at: str
    updated_at: str
    id: int = field(default_factory=lambda: next(_ids))


@dataclass
class Issue(Post):
    number: int = 0
    title: str = ""
    labels: list = field(default_factory=list)
    comments: list = field(default_factory=list)
    closed_at: str | None = None
    closed_by: str | None = None
    state_reason: str | None = None
    duplicate_of: int | None = None
    fixed_by: "Issue | None" = None
    is_pull: bool = False


class Repository:
    """Its clock moves `tick` seconds with every change; 0 puts changes into the same second."""

    def __init__(self, name, is_private=False):
        self.id = next(_ids)
        self.name = name
        self.former_names = []
        self.is_private = is_private
        self.has_issues = True
        self.issues = {}
        self.gone = {}
        self.tick = 60
        self._clock = datetime(2024, 1, 1, tzinfo=UTC)
        self._numbers = count(1)

    def add_issue(self, title, body="", comments=(), author="reporter", labels=(), closed=False):
        """Returns the issue's number. `comments` are texts, written by a maintainer."""
        now, number = self._now(), next(self._numbers)
        self.issues[number] = Issue(
            body, author, "NONE", now, now, number=number, title=title, labels=list(labels)
        )
        for comment in comments:
            self.add_comment(number, comment)
        if closed:
            self.close(number)
        return number

    def add_comment(self, number, body, author="maintainer", association="MEMBER"):
        now = self.issues[number].updated_at = self._now()
        comment = Post(body, author, association, now, now)
        self.issues[number].comments.append(comment)
        return comment

    def edit(self, number, **changes):
        vars(self.issues[number]).update(changes, updated_at=self._now())

    def edit_comment(self, comment, body):
        """Leaves the issue's own update time alone, which is the harder case for a client."""
        comment.body, comment.updated_at = body, self._now()

    def delete_comment(self, number, comment):
        self.edit(number, comments=[c for c in self.issues[number].comments if c is not comment])

    def close(self, number, reason="completed", **changes):
        self.edit(
            number, closed_at=self._now(), closed_by="maintainer", state_reason=reason, **changes
        )

    def close_as_duplicate(self, number, original):
        self.close(number, "duplicate", duplicate_of=original)

    def merge_fix(self, number):
        pull = self.add_issue("Repair it", f"Fixes #{number}", author="maintainer")
        self.close(pull, is_pull=True)
        self.close(number, fixed_by=self.issues[pull])
        return pull

    def delete(self, number, status=410):
        """404 is what a transfer into a repository without read access looks like."""
        del self.issues[number]
        self.gone[number] = status

    def transfer(self, number):
        self.delete(number, status=301)

    def rename(self, name):
        self.former_names.append(self.name)
        self.name = name

    def _now(self):
        self._clock += timedelta(seconds=self.tick)
        return f"{self._clock:%Y-%m-%dT%H:%M:%SZ}"

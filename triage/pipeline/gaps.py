"""Tells an admin what an import still lacks."""

from collections.abc import Iterable

from django.db.models import Count, F, Q

from triage import records
from triage.models import Fragment, Thread


class Gaps:
    def __init__(self) -> None:
        self._short: set[str] = set()  # repositories with an issue that came without all comments
        self._apart: set[str] = set()  # repositories with comments that came apart

    def note(self, batch: Iterable[records.Record]) -> None:
        for thread in (record for record in batch if isinstance(record, records.Thread)):
            if thread.title is None and thread.comments:
                self._apart.add(thread.repository.lower())
            elif len(thread.comments) < (thread.comment_count or 0):
                self._short.add(thread.repository.lower())

    def notes(self) -> list[str]:
        notes = []
        missing = [count for repository in self._short for count in _missing_comments(repository)]
        if missing:
            notes.append(
                f"{len(missing):,} issues count {sum(missing):,} more comments than were imported. "
                "Import their comments too, or sync the repository."
            )
        if waiting := sum(map(_waiting_issues, self._apart)):
            notes.append(
                f"Comments on {waiting:,} issues came without the issue. "
                "They are kept, and join it when it is imported."
            )
        return notes


def _missing_comments(repository: str) -> Iterable[int]:
    threads = Thread.objects.filter(repository__key=repository, comment_count__gt=0).values("pk")
    counted = threads.annotate(missing=F("comment_count") - Count("comments"))
    return counted.filter(missing__gt=0).values_list("missing", flat=True)


def _waiting_issues(repository: str) -> int:
    with_comments = Q(record__comments__0__has_key="body")
    return Fragment.objects.filter(with_comments, key__startswith=f"{repository}#").count()

"""Takes the entries of an export in. It adds what the base lacks, and overwrites nothing."""

from collections import Counter
from collections.abc import Iterable

import msgspec
from django.contrib.auth.models import User
from django.db import models, transaction

from triage import records
from triage.models import Repository, SavedSearch, Thread, Token, Tombstone, Vote
from triage.models.threads import named
from triage.pipeline import curation, entries
from triage.pipeline.repositories import add_maintainers, is_deleted, real_repository, set_private
from triage.pipeline.storing import Report
from triage.pipeline.writing import writing

SHAPES = {shape.kind: shape for shape in entries.Shape.__subclasses__()}
# An account opens the base, and a sync cursor steers requests that carry the GitHub token.
TRUSTED_ONLY = (entries.Account.kind, entries.Sync.kind)
NOT_FROM_UPLOADS = (
    "This export holds accounts, tokens or sync state, which an upload never restores. "
    "If you trust the file, run `tracekb import` on it."
)


class Restorer:
    def __init__(self, is_trusted: bool) -> None:
        self._is_trusted = is_trusted
        self._has_left_out = False
        self._new_accounts: list[str] = []
        self._kept_accounts: list[str] = []

    def restore(self, found: Iterable[records.Entry], report: Report) -> None:
        with writing():
            for entry in found:
                try:
                    with transaction.atomic():
                        self._restore(entry)
                    report.taken += 1
                except ValueError as error:
                    report.skip(f"an entry of the kind {entry.kind!r:.40}: {error!s:.200}")

    def notes(self) -> list[str]:
        notes = [NOT_FROM_UPLOADS] * self._has_left_out
        if self._new_accounts:
            notes.append(f"Accounts restored, with their tokens: {', '.join(self._new_accounts)}.")
        if self._kept_accounts:
            notes.append(
                "Accounts that exist already keep their own password, rights and tokens: "
                f"{', '.join(self._kept_accounts)}."
            )
        return notes

    def _restore(self, entry: records.Entry) -> None:
        if entry.kind not in SHAPES:
            if not curation.restore_entry(entry):
                raise ValueError("this tracekb does not know that kind")
            return
        if entry.kind in TRUSTED_ONLY and not self._is_trusted:
            self._has_left_out = True
            return
        match msgspec.convert(entry.data, SHAPES[entry.kind]):
            case entries.Repository() as repository:
                _restore_repository(repository)
            case entries.Sync() as sync:
                unsynced = Repository.objects.filter(sync_cursor__isnull=True)
                state = {"sync_cursor": sync.cursor, "synced_at": sync.synced_at}
                unsynced.filter(key=sync.repository.lower()).update(**state)
            case entries.Tombstone() as tombstone:
                _restore_tombstone(tombstone)
            case entries.Votes() as votes:
                _restore_votes(votes)
            case entries.SavedSearch() as search:
                _add(SavedSearch(**msgspec.structs.asdict(search)), key=search.key)
            case entries.Account() as account:
                is_new = _restore_account(account)
                (self._new_accounts if is_new else self._kept_accounts).append(account.username)


def _restore_repository(entry: entries.Repository) -> None:
    if not is_deleted(entry.name):
        repository = real_repository(entry.name)
        set_private(repository, repository.is_private or entry.is_private)
        add_maintainers(repository, map(str.lower, entry.maintainers))


def _restore_tombstone(entry: entries.Tombstone) -> None:
    """Over something that this base holds, it would only stop the updates."""
    key = entry.key.lower()
    held = Thread.objects.filter(named([key])) if "#" in key else Repository.objects.filter(key=key)
    if not held.exists():
        _add(Tombstone(key, entry.created_at), key=key)


def _restore_votes(entry: entries.Votes) -> None:
    if thread := Thread.objects.filter(named([entry.thread])).only("pk").first():
        missing = Counter(entry.votes) - Counter(thread.votes.values_list("helped", "created_at"))
        for helped, created_at in missing.elements():
            Vote(thread=thread, helped=helped, created_at=created_at).save_base(raw=True)


def _restore_account(entry: entries.Account) -> bool:
    user = User(**{name: getattr(entry, name) for name in entries.ACCOUNT_FIELDS})
    is_new = _add(user, username=entry.username)
    for token in entry.tokens if is_new else ():
        _add(Token(user=user, **msgspec.structs.asdict(token)), hashed=token.hashed)
    return is_new


def _add(row: models.Model, **identity: str) -> bool:
    is_new = not type(row)._default_manager.filter(**identity).exists()
    if is_new:
        row.save_base(raw=True)  # `save` would date it today
    return is_new

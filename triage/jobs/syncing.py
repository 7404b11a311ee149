"""Keeps repositories in step with GitHub: on request, and then on a schedule."""

import re
from collections.abc import Callable
from datetime import timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from triage import records
from triage.github import NO_TOKEN_NOTICE, GitHub, Page, RateLimited, SyncError
from triage.jobs.queue import (
    UNFINISHED,
    JobFailed,
    JobPostponed,
    Refused,
    cancel,
    report_progress,
)
from triage.models import Job, Repository, Thread, Tombstone
from triage.pipeline.removing import delete_repository
from triage.pipeline.repositories import github_id, is_deleted, real_repository, rename, set_private
from triage.pipeline.storing import Report, store
from triage.pipeline.writing import writing

KEPT_SYNCS = 10  # finished jobs for each repository

_ADDRESS = re.compile(
    r"(?:(?:https?|ssh)://)?(?:git@)?(?:www\.)?(?P<host>[\w.-]+)(?::\d+(?=/))?[/:]"
    r"(?P<name>[^/]+/[^/?#]+?)(?:\.git)?(?:[/?#].*)?"
)


def repository_name(text: str) -> str:
    """From OWNER/NAME or the repository's address. Which host is asked is never up to the text."""
    name = text.strip()
    hosts = "github.com", (urlsplit(settings.GITHUB_URL).hostname or "").removeprefix("api.")
    if (address := _ADDRESS.fullmatch(name)) and address["host"].lower() in hosts:
        name = address["name"]
    if not records.is_repository_name(name) or name.partition("/")[0] in hosts:
        raise Refused("Write the repository as OWNER/NAME, or give its address on GitHub.")
    return name


def start_sync(name: str, *, is_scheduled: bool = False) -> Job:
    """A new job, or the one that is syncing this repository already."""
    with writing():
        if is_deleted(name):
            raise Refused(_was_deleted(name))
        syncs = Job.objects.filter(repository_key=name.lower())
        if unfinished := syncs.filter(state__in=UNFINISHED).first():
            return unfinished
        old = list(syncs.order_by("-pk").values_list("pk", flat=True)[KEPT_SYNCS:])
        syncs.filter(pk__in=old).delete()
        return Job.objects.create(
            kind=Job.Kind.SYNC, title=name, repository_key=name.lower(), is_scheduled=is_scheduled
        )


def schedule_syncs() -> None:
    """A sync is due one interval after the last has ended, whether it ended well or not."""
    recently = timezone.now() - timedelta(minutes=settings.SYNC_MINUTES)
    is_recent = Q(state__in=UNFINISHED) | Q(finished_at__gt=recently)
    recent_jobs = Job.objects.filter(is_recent, repository_key=OuterRef("key"))
    due = Repository.objects.filter(~Exists(recent_jobs), sync_cursor__isnull=False)
    due = due.exclude(synced_at__gt=recently).exclude(key__in=Tombstone.objects.values("key"))
    if due.exists():
        with writing():
            for name in due.values_list("name", flat=True):
                start_sync(name, is_scheduled=True)


def stop_syncing(repository: Repository) -> None:
    with writing():
        _cancel_syncs(repository.key)
        Repository.objects.filter(pk=repository.pk).update(sync_cursor=None)


def remove_repository(repository: Repository) -> None:
    with writing():
        stop_syncing(repository)
        delete_repository(repository)


def sync(job: Job, on_page: Callable[[], object] = lambda: None) -> None:
    run = _Run(job)
    github = GitHub(settings.GITHUB_URL, settings.GITHUB_TOKEN)
    try:
        for page in github.pages(job.title, run.cursor, run.known_numbers):
            run.save(page)
            on_page()
    except RateLimited as limit:
        raise JobPostponed(limit.until, str(limit)) from None
    except SyncError as error:
        raise JobFailed(str(error)) from None
    run.finish()


class _Run:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._report = Report(**job.report)  # after a rate limit, the counts go on
        held = Repository.objects.filter(key=job.repository_key, is_sample=False).first()
        self._repository_id = held.pk if held else None
        self.cursor = (held.sync_cursor if held else None) or {}
        if not settings.GITHUB_TOKEN and NO_TOKEN_NOTICE not in self._report.notes:
            self._report.notes.append(NO_TOKEN_NOTICE)
        report_progress(job, job.done, job.total, self._report)

    def known_numbers(self) -> list[int]:
        threads = Thread.objects.filter(repository__key=self._job.repository_key)
        return list(threads.values_list("number", flat=True))

    def save(self, page: Page) -> None:
        """In one transaction, which the last line undoes if the job was cancelled meanwhile."""
        issues = sum(isinstance(r, records.Thread) and r.title is not None for r in page.records)
        with writing():
            repository = self._repository(page)
            if page.is_private:
                set_private(repository, True)
            store(page.records, self._report)
            repository.sync_cursor = page.cursor
            repository.save(update_fields=["sync_cursor"])
            report_progress(self._job, self._job.done + issues, page.total or 0, self._report)

    def finish(self) -> None:
        Repository.objects.filter(key=self._job.repository_key).update(synced_at=timezone.now())

    def _repository(self, page: Page) -> Repository:
        name = page.repository
        held = Repository.objects.filter(pk=self._repository_id or 0).first()
        if is_deleted(self._job.title) or (self._repository_id and not held):
            raise JobFailed(_was_deleted(self._job.title))
        if name != self._job.title:
            self._follow(page)
        repository = held or real_repository(name)
        if repository.name != name:
            rename(repository, name)
        self._repository_id = repository.pk
        return repository

    def _follow(self, page: Page) -> None:
        """GitHub knows the repository by another name than the job does."""
        job, name, key = self._job, page.repository, page.repository.lower()
        if key != job.repository_key:
            news = f"{job.title} is now named {name}."
            if is_deleted(name):
                raise JobFailed(f"{news} {_was_deleted(name)}")
            other = Repository.objects.filter(key=key).first()
            if other and github_id(other) not in (None, page.cursor["repository_id"]):
                raise JobFailed(
                    f"{news} The base holds another repository of that name. Sync that one to "
                    "see whether it was renamed too, or delete it and its tombstone."
                )
            _cancel_syncs(key)
            self._report.notes.append(news)
        job.title, job.repository_key = name, key
        job.save(update_fields=["title", "repository_key"])


def _cancel_syncs(key: str) -> None:
    for job in Job.objects.filter(repository_key=key, state__in=UNFINISHED):
        cancel(job)


def _was_deleted(name: str) -> str:
    return f"An admin deleted {name}. Delete its tombstone to sync it again."

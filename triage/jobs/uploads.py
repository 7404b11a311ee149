"""Dumps that arrive by HTTP. Their job owns the stored files, and removes them when it is done."""

import uuid
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import BinaryIO, cast

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Q
from django.utils import timezone

from triage.jobs.importing import Source, import_sources
from triage.jobs.queue import JobFailed
from triage.models import Job

KEPT_FOR_RETRY = timedelta(days=7)
LONGEST_SAVE = timedelta(hours=1)
NAMES_IN_TITLE = 3


def start_upload(uploads: Sequence["UploadedFile[bytes]"], repository: str | None) -> Job:
    files = [{"name": u.name, "size": u.size, "stored_as": uuid.uuid4().hex} for u in uploads]
    # The row comes first, so that a node that dies while saving leaves no file without an owner.
    job = Job.objects.create(
        kind=Job.Kind.UPLOAD,
        title=_title([upload.name or "" for upload in uploads]),
        source={"files": files, "repository": repository},
        has_files=True,
        due_at=timezone.now() + LONGEST_SAVE,
    )
    try:
        for file, upload in zip(job.source["files"], uploads, strict=True):
            default_storage.save(file["stored_as"], upload)
    except OSError as error:
        job.state, job.finished_at, job.has_files = Job.State.FAILED, timezone.now(), False
        job.message = f"The upload could not be saved: {error.strerror or error}"
        job.save(update_fields=["state", "finished_at", "has_files", "message"])
        with suppress(OSError):
            _remove_files(job)
    job.due_at = timezone.now()
    job.save(update_fields=["due_at"])
    return job


def import_upload(job: Job) -> None:
    sources = []
    for file in job.source["files"]:
        stored = file["stored_as"]
        if not default_storage.exists(stored) or default_storage.size(stored) != file["size"]:
            _remove_files(job)
            raise JobFailed(f"{file['name']} is not here in full. Upload it again.")
        sources.append(Source(file["name"], file["size"], partial(_open, stored)))
    import_sources(job, sources)


def remove_spent_uploads() -> None:
    is_spent = Q(state=Job.State.DONE) | Q(finished_at__lt=timezone.now() - KEPT_FOR_RETRY)
    for job in Job.objects.filter(is_spent, has_files=True):
        _remove_files(job)


def _title(names: list[str]) -> str:
    more = len(names) - NAMES_IN_TITLE
    return ", ".join(names[:NAMES_IN_TITLE]) + (f" and {more} more" if more > 0 else "")


def _open(stored_as: str) -> BinaryIO:
    return cast(BinaryIO, default_storage.open(stored_as))


def _remove_files(job: Job) -> None:
    for file in job.source["files"]:
        default_storage.delete(file["stored_as"])
    job.has_files = False
    job.save(update_fields=["has_files"])

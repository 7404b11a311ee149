"""Streams dumps into the base, a batch at a time."""

import socket
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

from django.utils import timezone

from triage import records
from triage.dumps import dump_files, read_dump
from triage.jobs.queue import JobFailed, lease_end, report_progress
from triage.models import Job
from triage.pipeline.gaps import Gaps
from triage.pipeline.restoring import Restorer
from triage.pipeline.storing import Report, store

STANDARD_INPUT = "-"
BATCH_RECORDS = 500
BATCH_CHARACTERS = 8_000_000


@dataclass(frozen=True)
class Source:
    name: str
    size: int
    open: Callable[[], AbstractContextManager[BinaryIO]]


def start_file_import(paths: Sequence[str], repository: str | None) -> Job:
    """A job that the caller holds. If the caller dies, a runner on this machine takes it up."""
    absolute = [path if path == STANDARD_INPUT else str(Path(path).resolve()) for path in paths]
    return Job.objects.create(
        kind=Job.Kind.FILES,
        title=", ".join(Path(path).name for path in absolute),
        source={"paths": absolute, "repository": repository, "host": socket.gethostname()},
        state=Job.State.RUNNING,
        attempt=1,
        due_at=lease_end(),
        started_at=timezone.now(),
    )


def import_files(job: Job, on_batch: Callable[[], object] = lambda: None) -> None:
    paths = job.source["paths"]
    is_at_hand = job.source["host"] == socket.gethostname() and STANDARD_INPUT not in paths
    if (job.attempt > 1 or job.source.get("has_begun")) and not is_at_hand:
        raise JobFailed("`tracekb import` was stopped before the end. Run it again to finish.")
    job.source["has_begun"] = True  # standard input cannot be read twice
    files = dump_files(Path(path) for path in paths if path != STANDARD_INPUT)
    sources = [Source(str(file), _size(file), partial(_open, file)) for file in files]
    if STANDARD_INPUT in paths:
        sources.append(Source("standard input", 0, lambda: nullcontext(sys.stdin.buffer)))
    import_sources(job, sources, on_batch)


def import_sources(
    job: Job, sources: Sequence[Source], on_batch: Callable[[], object] = lambda: None
) -> None:
    report, gaps = Report(), Gaps()
    restorer = Restorer(is_trusted=job.kind == Job.Kind.FILES)
    total = sum(source.size for source in sources)
    report_progress(job, 0, total, report)
    for batch, done in _batches(_records(sources, job.source.get("repository"))):
        _take_in(batch, restorer, report)
        gaps.note(batch)
        report_progress(job, done, total, report)
        on_batch()
    report.notes = [*gaps.notes(), *restorer.notes()]
    report_progress(job, total, total, report)
    if report.skipped and not report.taken:
        raise JobFailed("Nothing could be imported.")


def _take_in(batch: list[records.Record], restorer: Restorer, report: Report) -> None:
    """In the dump's order: a repository comes before its threads, and votes after them."""
    for are_entries, run in groupby(batch, key=lambda record: isinstance(record, records.Entry)):
        if are_entries:
            restorer.restore((entry for entry in run if isinstance(entry, records.Entry)), report)
        else:
            store(list(run), report)


def _size(file: Path) -> int:
    return file.stat().st_size if file.is_file() else 0


def _open(file: Path) -> BinaryIO:
    return file.open("rb")


def _records(
    sources: Iterable[Source], repository: str | None
) -> Iterator[tuple[records.Record, int]]:
    """Each with the number of bytes read so far."""
    before = 0
    for source in sources:
        try:
            with source.open() as stream:
                for record in read_dump(stream, source.name, repository):
                    yield record, before + (stream.tell() if source.size else 0)
        except OSError as error:
            yield records.Skipped(source.name, "", error.strerror or str(error)), before
        before += source.size


def _batches(
    found: Iterable[tuple[records.Record, int]],
) -> Iterator[tuple[list[records.Record], int]]:
    batch: list[records.Record] = []
    characters = done = 0
    for record, done in found:
        batch.append(record)
        if isinstance(record, records.Thread):
            characters += len(record.body or "") + sum(len(c.body) for c in record.comments)
        elif isinstance(record, records.Entry):
            characters += len(str(record.data))
        if len(batch) >= BATCH_RECORDS or characters >= BATCH_CHARACTERS:
            yield batch, done
            batch, characters = [], 0
    if batch:
        yield batch, done

"""The BM25 index on disk: one process at a time writes it, and any number read it."""

import logging
import shutil
import uuid
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

import msgspec
from django.conf import settings
from filelock import FileLock
from tantivy import Document, Index, Query, Searcher

from triage.indexes import log
from triage.indexes.documents import SCHEMA, documents
from triage.models import Thread
from triage.ranking import profiles
from triage.ranking.words import ANALYZER

VERSION = f"1.{profiles.VERSION}"
THREADS_PER_COMMIT = 4000
_POSITION_ID = 0  # the position is a document, so that it commits with the threads before it

logger = logging.getLogger(__name__)


def folder() -> Path:
    return Path(settings.DATA_DIR, "indexes", f"text-{VERSION}")


def open_current() -> tuple[Searcher, log.Position] | None:
    """None when there is no index yet, or it is damaged or belongs to another base."""
    try:
        searcher = _open(_current()).searcher()
        [(_, address)] = searcher.search(Query.term_query(SCHEMA, "id", _POSITION_ID), 1).hits
        position = msgspec.json.decode(searcher.doc(address)["card"][0], type=log.Position)
    except (OSError, ValueError):
        return None
    return (searcher, position) if log.is_in_log(position) else None


def last_commit() -> tuple[Path, bytes] | None:
    """Changes whenever `open_current` would give something new."""
    try:
        return _current(), (_current() / "meta.json").read_bytes()
    except OSError:
        return None


def file_sizes() -> dict[Path, int]:
    """Of the segments of the index in use. A segment's file never shrinks, unless it is damaged."""
    sizes = {}
    with suppress(OSError):
        for file in _current().glob("?" * 32 + ".*"):
            with suppress(OSError):
                sizes[file] = file.stat().st_size
    return sizes


def catch_up() -> bool:
    """Commits the next part of what is missing. Returns whether there was any."""
    with _write_lock():
        current = open_current()
        if current is None:
            _rebuild()
            return True
        ids, position = log.changed_since(current[1], "threads", THREADS_PER_COMMIT)
        if position != current[1]:
            _write(_open(_current()), sorted(ids), position, replace=True)
        return position != current[1]


def rebuild() -> None:
    with _write_lock():
        _rebuild()


def _rebuild() -> None:
    """Builds beside the index in use, then switches."""
    position = log.head()
    ids = list(Thread.objects.order_by("pk").values_list("pk", flat=True))
    if len(ids) > THREADS_PER_COMMIT:
        logger.info("Building the text index of %s threads", len(ids))
    new = folder() / uuid.uuid4().hex
    new.mkdir(parents=True)
    try:
        Index(SCHEMA, str(new))
        _write(_open(new), ids, position, replace=False)
        (new / "name").write_text(new.name)
        (new / "name").replace(folder() / "current")
    except BaseException:
        shutil.rmtree(new, ignore_errors=True)
        raise
    for old in folder().parent.glob("text-*/*/"):
        if old != new and old.is_dir():
            shutil.rmtree(old, ignore_errors=True)


def _write(index: Index, ids: Sequence[int], position: log.Position, *, replace: bool) -> None:
    stamp = Document()
    stamp.add_integer("id", _POSITION_ID)
    stamp.add_bytes("card", msgspec.json.encode(position))
    writer = index.writer(heap_size=64_000_000, num_threads=1)
    try:
        for pk in [_POSITION_ID, *ids] if replace else ():
            writer.delete_documents_by_term("id", pk)
        for document in chain(documents(ids), [stamp]):
            writer.add_document(document)
        writer.commit()
    except ValueError as error:  # how tantivy reports a full disk
        raise OSError(f"The text index could not be written: {error}") from error
    finally:
        with suppress(ValueError):  # a merge that failed is tried again after the next commit
            writer.wait_merging_threads()  # frees its lock, which a traceback would otherwise keep


def _current() -> Path:
    return folder() / (folder() / "current").read_text(errors="replace")


def _open(path: Path) -> Index:
    index = Index.open(str(path))
    index.config_reader(reload_policy="manual")
    index.register_tokenizer("words", ANALYZER)
    return index


def _write_lock() -> FileLock:
    return FileLock(Path(settings.DATA_DIR, "text-index.lock"))

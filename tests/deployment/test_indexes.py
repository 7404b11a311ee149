"""A node's index files are damaged, and it mends them by itself."""

import os
import resource
import time

import pytest

from tests.deployment.outcome import LOGS, THREADS
from triage.indexes import text, vectors
from triage.indexes.live import live
from triage.pipeline.storing import Report, store
from triage.search.results import NotReady
from triage.search.searching import search


def cut_while_stopped(file, share):
    """As a new file: this process may still map the old one, which a stopped node would not."""
    data = file.read_bytes()
    file.unlink()
    file.write_bytes(data[: int(len(data) * share)])


DAMAGES = {
    "deleted": lambda file: file.unlink(),
    "emptied": lambda file: cut_while_stopped(file, 0),
    "cut short": lambda file: cut_while_stopped(file, 0.5),
}
TEXT_FILES = "current meta.json .managed.json *.store *.idx *.term *.pos *.fast *.fieldnorm *.del"


def results():
    return [[r.thread.name for r in search(log, limit=1).results] for log in LOGS[:200:40]]


@pytest.mark.parametrize("damage", DAMAGES.values(), ids=DAMAGES)
def test_any_file_of_the_text_index(base, damage):
    base.add(*THREADS[:200:10])
    before = results()
    for number, name in enumerate(TEXT_FILES.split(), 1):
        base.add(THREADS[-number])  # so that a segment has deletions
        live.__init__()
        damage(max(text.folder().rglob(name), key=lambda file: file.stat().st_size))
        live.refresh()
        assert results() == before, name
        assert live.keywords.threads == 20 + number


def test_a_file_deleted_under_a_running_node(base):
    base.add(*THREADS[:200:10])
    before = results()
    for file in text.folder().rglob("*.idx"):
        file.unlink()
    assert results() == before
    base.add(THREADS[-1])
    assert results() == before and live.keywords.threads == 21


def test_a_file_cut_short_under_a_running_node_is_not_read_again(base):
    base.add(*THREADS[:200:10])
    before = results()
    time.sleep(2)  # tantivy reads a newly opened index once more, in a thread of its own
    for file in text.folder().rglob("*.idx"):
        os.truncate(file, 0)
    live.follow_text()
    with pytest.raises(NotReady):
        results()
    live.refresh()
    assert results() == before


def test_a_write_that_finds_no_room_leaves_the_index_free_for_the_next(base):
    base.add(THREADS[0])
    store(THREADS[1:200], Report())
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, limits[1]))
    try:
        with pytest.raises(OSError, match="too large") as kept_traceback:
            text.catch_up()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert text.catch_up() and kept_traceback
    assert text.open_current()[0].num_docs == 201


@pytest.mark.parametrize("damage", DAMAGES.values(), ids=DAMAGES)
def test_the_saved_vector_index(base, damage, monkeypatch):
    monkeypatch.setattr("triage.vectors.neighbours.EXACT_UP_TO", 10)
    base.add(*THREADS[:200:10])
    before, size = results(), vectors.file().stat().st_size
    live.__init__()
    damage(vectors.file())
    live.refresh()
    assert (results(), len(live.vectors[0])) == (before, 20)
    assert vectors.file().stat().st_size == size

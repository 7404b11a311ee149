"""The FAISS index of one space, held in memory and saved so that a restart need not train it."""

import logging
import threading
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import msgspec
from django.conf import settings
from django.db.models import QuerySet
from more_itertools import chunked

from triage.indexes import log
from triage.models import Space, Vector
from triage.vectors import Vectors, from_bytes
from triage.vectors.neighbours import Neighbours, sample_size

BATCH = 5000

logger = logging.getLogger(__name__)


@dataclass
class _Saved:
    model: str
    space: int
    position: log.Position
    checksum: int
    index: bytes


def file() -> Path:
    return Path(settings.DATA_DIR, "indexes", "vectors-1.faiss")


class VectorIndex:
    """One thread catches up while others search."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.position = log.Position()
        self._neighbours: Neighbours | None = None
        self._unsaved = 0
        self._lock = threading.Lock()
        if not self._load():
            self.rebuild()

    def __len__(self) -> int:
        return len(self._neighbours or ())

    @property
    def is_exact(self) -> bool:
        return self._neighbours is None or self._neighbours.is_exact

    def nearest(self, vector: Vectors, count: int) -> dict[int, float]:
        with self._lock:
            return self._neighbours.nearest(vector, count) if self._neighbours else {}

    def vectors_of(self, digests: Iterable[int]) -> dict[int, Vectors]:
        with self._lock:
            return self._neighbours.vectors_of(digests) if self._neighbours else {}

    def catch_up(self) -> bool:
        """Takes in the next part of what is missing. Returns whether there was any."""
        if not log.is_in_log(self.position):
            self.rebuild()
        digests, position = log.changed_since(self.position, "digests", BATCH)
        if position == self.position:
            return False
        if digests and self._neighbours is not None:
            self._apply(self._neighbours, sorted(digests))
        self.position = position
        if digests and (self._neighbours is None or self._neighbours.is_outgrown):
            self.rebuild()
        elif self._unsaved > len(self) / 10:
            self._save()
        return True

    def rebuild(self) -> None:
        position = log.head()
        count = self._stored().count()
        # Digest ids are hashes, so the lowest ones are a fair sample, and the same on every node.
        sample = self._stored().order_by("digest").values_list("data", flat=True)
        neighbours = None
        if rows := [data for data in sample[: sample_size(count)] if data]:
            neighbours = Neighbours.sized_for(count, from_bytes(rows))
            for ids, vectors in _batches(self._stored()):
                neighbours.add(ids, vectors)
        self._neighbours, self.position = neighbours, position
        self._save()

    def _apply(self, neighbours: Neighbours, digests: Sequence[int]) -> None:
        for some in chunked(digests, BATCH):
            batches = list(_batches(self._stored().filter(digest__in=some)))
            with self._lock:
                neighbours.remove(some)
                for ids, vectors in batches:
                    neighbours.add(ids, vectors)
        self._unsaved += len(digests)

    def _stored(self) -> QuerySet[Vector]:
        return Vector.objects.filter(space=self.space).exclude(data=None)

    def _load(self) -> bool:
        with suppress(OSError, msgspec.DecodeError):
            saved = msgspec.msgpack.decode(file().read_bytes(), type=_Saved)
            is_ours = (saved.model, saved.space) == (self.space.model, self.space.pk)
            is_whole = saved.checksum == zlib.crc32(saved.index)
            if is_ours and is_whole and log.is_in_log(saved.position):
                self._neighbours, self.position = Neighbours.from_bytes(saved.index), saved.position
        return self._neighbours is not None

    def _save(self) -> None:
        """An exact index is built from the database as quickly as it is read from a file."""
        self._unsaved = 0
        if self._neighbours is None or self._neighbours.is_exact:
            return
        data = self._neighbours.to_bytes()
        saved = _Saved(self.space.model, self.space.pk, self.position, zlib.crc32(data), data)
        draft = file().with_suffix(".draft")
        try:
            draft.parent.mkdir(exist_ok=True)
            draft.write_bytes(msgspec.msgpack.encode(saved))
            draft.replace(file())
        except OSError as error:
            logger.warning("The vector index could not be saved: %s", error)


def _batches(vectors: QuerySet[Vector]) -> Iterator[tuple[Sequence[int], Vectors]]:
    rows = vectors.values_list("digest", "data").iterator(BATCH)
    while batch := list(islice(rows, BATCH)):
        ids, data = zip(*batch, strict=True)
        yield ids, from_bytes(data)

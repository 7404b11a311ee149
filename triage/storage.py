"""Keeps files in the database, for nodes that share no disk."""

import io
from typing import IO, Any

from django.core.files import File
from django.core.files.storage import Storage
from django.db.models import QuerySet, Sum
from django.db.models.functions import Length

from triage.models import Chunk

CHUNK_BYTES = 2**20


class DatabaseStorage(Storage):
    def exists(self, name: str) -> bool:
        return _chunks(name).exists()

    def size(self, name: str) -> int:
        size: int | None = _chunks(name).aggregate(size=Sum(Length("data")))["size"]
        if size is None:
            raise FileNotFoundError(name)
        return size

    def delete(self, name: str) -> None:
        _chunks(name).delete()

    def _open(self, name: str, mode: str) -> "File[bytes]":
        return File(io.BufferedReader(_Reader(name, self.size(name)), CHUNK_BYTES), name)

    def _save(self, name: str, content: IO[bytes]) -> str:
        content.seek(0)
        start = 0
        while (data := content.read(CHUNK_BYTES)) or not start:  # an empty file has one chunk
            Chunk.objects.create(file=name, start=start, data=data)
            start += len(data) or 1
        return name


class _Reader(io.RawIOBase):
    def __init__(self, name: str, size: int) -> None:
        self._name, self._size, self._at = name, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._at

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        at = offset + {io.SEEK_SET: 0, io.SEEK_CUR: self._at, io.SEEK_END: self._size}[whence]
        if at < 0:
            raise OSError("The position is before the start of the file.")
        self._at = at
        return at

    def readinto(self, buffer: Any) -> int:
        if self._at >= self._size:
            return 0
        chunk = _chunks(self._name).filter(start__lte=self._at).order_by("start").last()
        if chunk is None:
            raise FileNotFoundError(self._name)
        block = memoryview(chunk.data)[self._at - chunk.start :][: len(buffer)]
        buffer[: len(block)] = block
        self._at += len(block)
        return len(block)


def _chunks(name: str) -> QuerySet[Chunk]:
    return Chunk.objects.filter(file=name)

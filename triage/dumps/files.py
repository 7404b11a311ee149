"""Folders, compression and archives. Nothing is ever written to a path that an archive names."""

import bz2
import gzip
import io
import lzma
import re
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, Any, BinaryIO

from triage.dumps.contents import HEAD_BYTES, read_contents
from triage.dumps.database import read_database
from triage.dumps.source import Source
from triage.records import Record

MAX_LAYERS = 5
MAX_MEMBERS = 1_000_000
MAX_UNPACKED_BYTES = 64 * 2**30
MAX_EXPANSION = 500
FREE_EXPANSION_BYTES = 64 * 2**20

_ASCII_HEAD_BYTES = 32 * 2**20  # ASCII says nothing of the encoding, so such a head goes on
_BLOCK_BYTES = 2**16
_JUNK = re.compile(
    r"(?:^|[/\\])(?:__MACOSX|\.DS_Store|\._[^/\\]*|Thumbs\.db|desktop\.ini|[^/\\]*\.git)(?:[/\\]|$)"
)
_COMPRESSIONS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
_DAMAGE = (
    EOFError,
    OSError,
    RuntimeError,  # zipfile's word for a feature that it lacks
    ValueError,
    OverflowError,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)


def dump_files(paths: Iterable[Path]) -> list[Path]:
    """The files themselves, and those within the folders in a stable order."""
    files = []
    for path in paths:
        if path.is_dir():
            inside = (file for file in path.rglob("*") if file.is_file())
            files += sorted(f for f in inside if not _JUNK.search(str(f.relative_to(path))))
        else:
            files.append(path)
    return list(dict.fromkeys(files))


def read_dump(stream: BinaryIO, name: str, repository: str | None = None) -> Iterator[Record]:
    """The records of one file or archive. Bad content is reported as `Skipped`, never raised."""
    source = Source(name, repository)
    try:
        yield from _read_layer(stream, source, _Budget(), depth=0)
    except _OverLimit as error:
        yield source.skipped("", f"the archive is refused: {error}")


class _OverLimit(Exception):
    pass


@dataclass(slots=True)
class _Budget:
    """Shared by all the layers of one file, so that nesting does not multiply the limits."""

    packed: int = 0
    unpacked: int = 0
    members: int = 0

    def check(self, expected: int = 0) -> None:
        size = self.unpacked + expected
        if size > MAX_UNPACKED_BYTES:
            raise _OverLimit(f"it unpacks to more than {MAX_UNPACKED_BYTES >> 30} GB")
        if size > FREE_EXPANSION_BYTES + MAX_EXPANSION * self.packed:
            raise _OverLimit(f"it unpacks to more than {MAX_EXPANSION} times its size")
        if self.members > MAX_MEMBERS:
            raise _OverLimit(f"it holds more than {MAX_MEMBERS:,} files")


class _Layer(io.RawIOBase):
    """A stream that shows its head, counts its bytes, and ends early where it is damaged."""

    def __init__(self, stream: IO[bytes], budget: _Budget, is_outermost: bool) -> None:
        self._read = getattr(stream, "read1", stream.read)
        self._budget = budget
        self._is_outermost = is_outermost
        self.fault = ""
        head, wanted = bytearray(), _ASCII_HEAD_BYTES
        while len(head) < wanted and (block := self._next(_BLOCK_BYTES)):
            if not block.isascii():
                wanted = min(wanted, len(head) + HEAD_BYTES)
            head += block
        self.head = bytes(head)
        self._unread = io.BytesIO(self.head)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._unread.read(len(buffer)) or self._next(len(buffer))
        buffer[: len(block)] = block
        return len(block)

    def _next(self, size: int) -> bytes:
        try:
            block: bytes = b"" if self.fault else self._read(size)
        except _DAMAGE as error:
            self.fault = str(error) or type(error).__name__
            return b""
        if self._is_outermost:
            self._budget.packed += len(block)
        else:
            self._budget.unpacked += len(block)
            self._budget.check()
        return block


def _read_layer(stream: IO[bytes], source: Source, budget: _Budget, depth: int) -> Iterator[Record]:
    if depth > MAX_LAYERS:
        raise _OverLimit(f"it is packed more than {MAX_LAYERS} layers deep")
    layer = _Layer(stream, budget, is_outermost=depth == 0)
    head, whole = layer.head, io.BufferedReader(layer, _BLOCK_BYTES)
    if magic := next(filter(head.startswith, _COMPRESSIONS), None):
        yield from _read_layer(_COMPRESSIONS[magic](whole), source, budget, depth + 1)
    elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        with nullcontext(stream) if depth == 0 and stream.seekable() else _copy(whole) as file:
            yield from _read_archive(_zip_members(file, budget), source, budget, depth)
    elif head[257:263] in (b"ustar\0", b"ustar "):
        yield from _read_archive(_tar_members(whole, budget), source, budget, depth)
        while whole.read(_BLOCK_BYTES):  # a compressed file's checksum comes last
            pass
    elif head.startswith(b"SQLite format 3\0"):
        with _copy(whole) as file:
            yield from read_database(Path(file.name), source)
    elif head or not layer.fault:
        yield from read_contents(head, whole, source)
    if layer.fault:
        yield source.skipped("", f"the file is damaged or cut off: {layer.fault}")


@contextmanager
def _copy(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """Zip and SQLite files cannot be read from front to back."""
    with tempfile.TemporaryDirectory() as folder, (Path(folder) / "dump").open("w+b") as file:
        shutil.copyfileobj(stream, file)
        file.flush()
        yield file


Member = tuple[str, Callable[[], IO[bytes] | None]]


def _read_archive(
    members: Iterator[Member], source: Source, budget: _Budget, depth: int
) -> Iterator[Record]:
    while True:
        try:
            name, open_member = next(members)
        except StopIteration:
            return
        except _DAMAGE as error:
            yield source.skipped("", f"the archive cannot be read, or is cut off: {error}")
            return
        if _JUNK.search(name):
            continue
        inner = replace(source, name=f"{source.name}/{name}")
        try:
            member = open_member()
        except _DAMAGE as error:
            yield inner.skipped("", f"it cannot be unpacked: {error}")
            continue
        if member:
            yield from _read_layer(member, inner, budget, depth + 1)


def _zip_members(file: IO[bytes], budget: _Budget) -> Iterator[Member]:
    budget.packed = max(budget.packed, file.seek(0, io.SEEK_END) - budget.unpacked)
    with zipfile.ZipFile(file) as archive:
        entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
        if "xl/workbook.xml" in archive.namelist():
            raise ValueError("it is an Excel workbook; save it as CSV")
        budget.members += len(entries)
        budget.check(expected=sum(entry.file_size for entry in entries))
        for entry in entries:
            yield entry.filename, partial(_open_zipped, archive, entry)


def _open_zipped(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    # zipfile unpacks the other methods with no bound on memory.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("pack it again with zip's usual method, Deflate")
    if entry.flag_bits & 1:
        raise ValueError("it is protected by a password")
    return archive.open(entry)


def _tar_members(stream: IO[bytes], budget: _Budget) -> Iterator[Member]:
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        while entry := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or it keeps every header
            budget.members += 1
            budget.check()
            if entry.isfile():
                yield entry.name, partial(archive.extractfile, entry)

"""Output of any length, as text that fits a search."""

import chardet
import click

KEPT_BYTES = 3 * 2**20  # decoding can triple it, and a paste may have 10 MB
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
_HEAD_BYTES = 2**16  # holds the byte-order mark, and often the command


class Tail:
    def __init__(self) -> None:
        self._kept = bytearray()
        self._was_cut = False

    def add(self, chunk: bytes) -> None:
        self._kept += chunk
        if (excess := len(self._kept) - KEPT_BYTES) > 1:
            del self._kept[_HEAD_BYTES : _HEAD_BYTES + excess // 2 * 2]
            self._was_cut = True

    def text(self) -> str:
        if self._was_cut:
            click.echo("tracekb: the log is long, so only its start and end are read.", err=True)
        found = chardet.detect(bytes(self._kept), include_encodings=_ENCODINGS)
        return self._kept.decode(found["encoding"] or "utf-8", "replace")

"""Output of any length, as text that fits a search."""

import click

from triage.decoding import encoding_of

KEPT_BYTES = 9_000_000
SENT_BYTES = 9_500_000  # UTF-8 and masking can both add to it, and a paste may have 10 MB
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
        text = self._kept.decode(encoding_of(bytes(self._kept)), "replace")
        return text.encode()[-SENT_BYTES:].decode(errors="ignore")

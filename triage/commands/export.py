import gzip
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

import click

from triage.pipeline.exporting import export_base
from triage.pipeline.setup import prepare_base


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True))
def command(file: str) -> None:
    """Write the whole base to FILE, for `tracekb import` to read back.

    A name that ends in .gz is compressed, and - is standard output. The export holds private
    repositories and the hashes of passwords and tokens.
    """
    path = Path(file).resolve()
    if file != "-" and not (path.is_file() if path.exists() else path.parent.is_dir()):
        raise click.BadParameter("name a regular file in a folder that exists, or -.")
    prepare_base()
    if file == "-":
        export_base(sys.stdout.buffer)
        return
    with _whole_file(path) as stream:
        if file.lower().endswith(".gz"):
            with gzip.GzipFile("", "wb", compresslevel=6, fileobj=stream) as packed:
                export_base(cast(BinaryIO, packed))
        else:
            export_base(stream)
    click.echo(f"Wrote {path.stat().st_size:,} bytes to {file}", err=True)


@contextmanager
def _whole_file(path: Path) -> Iterator[BinaryIO]:
    """For its owner's eyes only. It gets its name once all of it is on the disk."""
    handle, name = tempfile.mkstemp(".part", f".{path.name}.", path.parent)
    try:
        with os.fdopen(handle, "wb") as stream:
            yield stream
            stream.flush()
            os.fsync(handle)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)

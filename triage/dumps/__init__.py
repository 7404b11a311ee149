"""Reads issue dumps of any known format as one stream of records."""

from triage.dumps.export import write_export
from triage.dumps.files import dump_files, read_dump
from triage.dumps.formats import FORMATS

__all__ = ["FORMATS", "dump_files", "read_dump", "write_export"]

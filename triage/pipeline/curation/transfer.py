from collections.abc import Iterator

from triage.records import Entry


def export_entries() -> Iterator[Entry]:
    yield from ()


def restore_entry(entry: Entry) -> bool:
    return False

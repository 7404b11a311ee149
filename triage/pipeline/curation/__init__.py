"""What staff decide about groups and failure types: a log, replayed over what the rules found."""

from triage.pipeline.curation.transfer import export_entries, restore_entry

__all__ = ["export_entries", "restore_entry"]

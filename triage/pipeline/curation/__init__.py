"""What staff decide about groups and failure types: a log, replayed over what the rules found."""

from triage.pipeline.curation.deciding import Curator, Refused, set_undone
from triage.pipeline.curation.transfer import export_entries, restore_entry

__all__ = ["Curator", "Refused", "export_entries", "restore_entry", "set_undone"]

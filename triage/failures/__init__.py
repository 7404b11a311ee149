"""Reads the failures out of anything that people paste."""

from triage.failures.model import Failure, Frame
from triage.failures.reader import MAX_PASTE_BYTES, RULES_VERSION, read_failures

__all__ = ["MAX_PASTE_BYTES", "RULES_VERSION", "Failure", "Frame", "read_failures"]

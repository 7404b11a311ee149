"""Reads the base: from a paste to ranked threads with their answers."""

from triage.search.results import (
    Filters,
    NotReady,
    Outcome,
    PasteTooLarge,
    QuotedAnswer,
    Result,
)
from triage.search.searching import search

__all__ = ["Filters", "NotReady", "Outcome", "PasteTooLarge", "QuotedAnswer", "Result", "search"]

"""Which failures are the same, and which family each belongs to."""

RULES_VERSION = 1
"""Raise it when the joining rules or the catalogue change: bases then regroup by themselves."""

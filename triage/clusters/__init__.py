"""Which failures are the same, and which family each belongs to."""

RULES_VERSION = 1
"""Raise it when anything in this package changes a result: bases then regroup by themselves."""

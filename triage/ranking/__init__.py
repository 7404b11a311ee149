"""The chance that two failures are the same, from evidence that search and grouping gather."""

"""Reads the base for the browse pages, in a number of queries that its size does not change."""

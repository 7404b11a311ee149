"""Puts failures into groups, and groups into failure types."""


def unclustered() -> int:
    """How much is left for `cluster_outstanding` to do."""
    return 0


def cluster_outstanding() -> bool:
    """Does one bounded step. Returns whether there was one."""
    return False

"""Puts failures into groups, and groups into failure types."""

from triage.models import Failure, Group, Identity, Lead
from triage.pipeline.clustering.discovering import discover_outstanding, undiscovered
from triage.pipeline.clustering.grouping import group_outstanding, ungrouped
from triage.pipeline.writing import writing


def unclustered() -> int:
    """How much is left for `cluster_outstanding` to do."""
    return ungrouped().count() + undiscovered()


def cluster_outstanding() -> bool:
    """Does one bounded step. Returns whether there was one."""
    return group_outstanding() or discover_outstanding()


def start_recluster() -> None:
    """Makes all of it outstanding again. Pages show the old groups until the new ones are in."""
    with writing():
        Lead.objects.all().delete()
        Identity.objects.update(rules=0)
        Group.objects.update(rules=0)
        Failure.objects.update(grouped=0)

"""The work that follows an import, whoever runs it."""

from dataclasses import dataclass

from triage.pipeline.clustering import cluster_outstanding, unclustered
from triage.pipeline.embedding import embed_outstanding, unembedded
from triage.pipeline.reading import read_outstanding, unread


@dataclass(frozen=True)
class Backlog:
    reading: int
    embedding: int  # leaves out what waits for a model that cannot be had
    clustering: int

    def __bool__(self) -> bool:
        return bool(self.reading or self.embedding or self.clustering)


def backlog() -> Backlog:
    return Backlog(
        unread().count(), unembedded().filter(space__failed_at=None).count(), unclustered()
    )


def run_stages() -> bool:
    """One batch of each stage. Returns whether any had work."""
    worked = [read_outstanding(), cluster_outstanding(), embed_outstanding()]
    return any(worked)

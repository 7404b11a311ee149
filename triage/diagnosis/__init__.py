"""The checks that `tracekb doctor` and the status page share."""

from django.conf import settings

from triage.diagnosis import node, work
from triage.diagnosis.findings import Finding
from triage.diagnosis.node import Loaded

__all__ = ["Finding", "Loaded", "diagnose"]


def diagnose(loaded: Loaded) -> list[Finding]:
    return [
        node.database(),
        node.disk(),
        node.model(loaded),
        node.text_index(),
        *node.vector_index(),
        *(work.celery() if settings.BROKER_URL else [work.built_in_runner()]),
        work.outstanding(),
        work.jobs(),
    ]

"""What this node searches with."""

import shutil
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.template.defaultfilters import filesizeformat
from django.utils import timezone

from triage.diagnosis.findings import Finding, address
from triage.indexes import log, text
from triage.indexes.live import live
from triage.jobs.runner import is_running
from triage.models import Change, Space
from triage.pipeline.embedding import unembedded

LOW_DISK_BYTES = 500 * 2**20
LONG_LAG = timedelta(minutes=5)
MODEL_ADVICE = (
    "Search goes on by keywords. Check TRACEKB_MODEL and TRACEKB_DEVICE. Without a network, "
    "set TRACEKB_MODEL to a folder that holds the model."
)


@dataclass(frozen=True)
class Loaded:
    """How loading the model went in this process."""

    model: str
    device: str = ""
    error: str = ""


def database() -> Finding:
    version = ".".join(map(str, connection.get_database_version()))
    return Finding("Database", f"{connection.display_name} {version} at {database_address()}")


def database_address() -> str:
    if settings.HAS_EXTERNAL_DATABASE:
        return address(settings.DATABASE_URL)
    return str(connection.settings_dict["NAME"])


def disk() -> Finding:
    free = shutil.disk_usage(settings.DATA_DIR).free
    advice = "Make room, or move TRACEKB_DATA_DIR. Work goes on by itself once there is room."
    state = f"{filesizeformat(free)} free in {settings.DATA_DIR}"
    return Finding("Disk", state, advice if free < LOW_DISK_BYTES else "")


def model(loaded: Loaded) -> Finding:
    errors = Space.objects.exclude(error="").values_list("error", flat=True)
    if error := loaded.error or errors.first():
        return Finding("Model", error, MODEL_ADVICE)
    state = f"{loaded.model} on {loaded.device}" if loaded.device else "Loading"
    for space in Space.objects.filter(is_active=False):
        left = unembedded().filter(space=space).count()
        state += f"; moving to {space.model}, with {left:,} digests to go"
    return Finding("Model", state)


def text_index() -> Finding:
    current = text.open_current()
    position = current[1] if current else log.Position()
    state = f"{current[0].num_docs - 1:,} threads" if current else "Not built yet"
    finding = _lag("Text index", state, position, "threads")
    if current and is_running("index"):
        return finding
    return Finding(finding.subject, f"{finding.state if current else state}; a server keeps it up")


def vector_index() -> list[Finding]:
    """Only a serving process holds one."""
    if (vectors := live.vectors) is None:
        return []
    index = vectors[0]
    state = f"{len(index):,} vectors, {'exact' if index.is_exact else 'approximate'}"
    return [_lag("Vector index", state, index.position, "digests")]


def _lag(subject: str, state: str, position: log.Position, column: str) -> Finding:
    missed = Change.objects.filter(pk__gt=position.change).exclude(**{column: []})
    since = missed.order_by("pk").values_list("created_at", flat=True).first()
    if since is None:
        return Finding(subject, f"{state}, up to date")
    lag = timezone.now() - since
    advice = (
        "If the lag does not fall, read this node's log and check its disk. "
        "`tracekb reindex` builds the indexes again."
    )
    state = f"{state}, {lag.total_seconds():,.0f} s behind"
    return Finding(subject, state, advice if lag > LONG_LAG else "")

"""Gives each digest a vector. Any number of workers can share the work, a batch at a time."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from triage.models import Change, Digest, Space, Vector
from triage.pipeline.writing import writing
from triage.vectors import DEFAULT_MODEL, ModelUnavailable, load_encoder, to_bytes

BATCH = 512
RETRY_MODEL_AFTER = timedelta(minutes=1)

log = logging.getLogger(__name__)


def choose_model() -> None:
    """Starts a move to TRACEKB_MODEL if the base has another. Unset, the base keeps its own."""
    with writing():
        Space.objects.update(failed_at=None)
        if not settings.MODEL and Space.objects.exists():
            return
        space, is_new = Space.objects.get_or_create(model=settings.MODEL or DEFAULT_MODEL)
        others = Space.objects.exclude(pk=space.pk)
        for other in others:
            if not other.is_active or not other.vectors.exclude(data=None).exists():
                other.delete()
        if not others.all().exists():
            Space.objects.update(is_active=True)
        if is_new:
            with connection.cursor() as cursor:
                cursor.execute(
                    "INSERT INTO triage_vector (space_id, digest_id) "
                    "SELECT %s, id FROM triage_digest",
                    [space.pk],
                )


def request_vectors(texts: Iterable[str]) -> None:
    digests = [Digest(id=Digest.id_of(text), text=text) for text in sorted(texts)]
    Digest.objects.bulk_create(digests, ignore_conflicts=True)
    wanted = (Vector(space=s, digest_id=d.pk) for s in Space.objects.all() for d in digests)
    Vector.objects.bulk_create(wanted, ignore_conflicts=True)


def drop_unused_digests(ids: Iterable[int], change: Change) -> None:
    unused = Digest.objects.filter(pk__in=ids, failures=None)
    change.digests += unused.values_list("pk", flat=True)
    unused.delete()


def unembedded() -> QuerySet[Vector]:
    return Vector.objects.filter(data=None)


def warm_up() -> None:
    with suppress(ModelUnavailable):  # the first batch says why
        for model in Space.objects.values_list("model", flat=True):
            load_encoder(model, settings.DEVICE)


def embed_outstanding() -> bool:
    """Embeds one batch. Returns whether there was one."""
    return any(_step(space) for space in _usable_spaces())


def embed_in(space_id: int) -> bool:
    return any(_step(space) for space in _usable_spaces().filter(pk=space_id))


def next_space() -> Space | None:
    """The one in which a worker would find work."""
    return next((s for s in _usable_spaces() if _unclaimed(s).exists() or _is_filled(s)), None)


def _usable_spaces() -> QuerySet[Space]:
    recently = timezone.now() - RETRY_MODEL_AFTER
    return Space.objects.exclude(failed_at__gt=recently).order_by("-is_active")


def _unclaimed(space: Space) -> QuerySet[Vector]:
    is_free = Q(claimed_until=None) | Q(claimed_until__lt=timezone.now())
    return unembedded().filter(is_free, space=space)


def _step(space: Space) -> bool:
    return _embed_batch(space) or _activate_if_full(space)


def _embed_batch(space: Space) -> bool:
    free = _unclaimed(space)
    if not free.exists():
        return False
    try:
        encoder = load_encoder(space.model, settings.DEVICE)
    except ModelUnavailable as error:
        log.warning("%s", error)
        Space.objects.filter(pk=space.pk).update(error=str(error), failed_at=timezone.now())
        return False
    size = max(BATCH, 8 * encoder.batch_size)  # a GPU would spend most of its time waiting for more
    with writing():
        texts = dict(free.order_by("id").values_list("id", "digest__text")[:size])
        until = timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)
        Vector.objects.filter(pk__in=texts).update(claimed_until=until)
    if texts:
        data = map(to_bytes, encoder.encode(list(texts.values())))
        _save(space, dict(zip(texts, data, strict=True)))
    return bool(texts)


def _save(space: Space, data: dict[int, bytes]) -> None:
    with writing() as change, connection.cursor() as cursor:
        change.digests += unembedded().filter(pk__in=data).values_list("digest", flat=True)
        cursor.executemany(
            "UPDATE triage_vector SET data = %s WHERE id = %s AND data IS NULL",
            [(vector, pk) for pk, vector in data.items()],
        )
        Space.objects.filter(pk=space.pk).update(error="", failed_at=None)


def _is_filled(space: Space) -> bool:
    return not space.is_active and not unembedded().filter(space=space).exists()


def _activate_if_full(space: Space) -> bool:
    if not _is_filled(space):
        return False
    with writing():
        if _is_filled(space) and Space.objects.filter(pk=space.pk).update(is_active=True):
            Space.objects.exclude(pk=space.pk).delete()
    return True

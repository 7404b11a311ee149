"""Gives a type to the groups that the catalogue does not know, once their vectors are in."""

import logging
from collections import defaultdict
from collections.abc import Collection

import numpy as np
from django.conf import settings
from django.db.models import Max, QuerySet
from django.utils import timezone
from more_itertools import chunked

from triage.clusters.catalogue import OTHER
from triage.clusters.discovery import CENTRAL_GROUPS, Discovery, centre_of
from triage.models import FailureType, Group, Job, Space, Vector
from triage.pipeline.clustering.grouping import ungrouped
from triage.pipeline.clustering.naming import misnamed, name_types
from triage.pipeline.embedding import RETRY_MODEL_AFTER, unembedded
from triage.pipeline.placing import batches, retype
from triage.pipeline.reading import unread
from triage.pipeline.replaying import replay
from triage.pipeline.writing import writing
from triage.vectors import ModelUnavailable, Vectors, from_bytes, load_encoder

BATCH = 2500  # with as many leftovers, clustering holds about 300 MB for a moment

log = logging.getLogger(__name__)

Digests = dict[str, int]  # by group id


def undiscovered() -> int:
    """Leaves out what waits for a model that cannot be had."""
    has_model = Space.objects.filter(is_active=True, failed_at=None).exists()
    return (_awaiting().count() if has_model else 0) + misnamed().count()


def discover_outstanding() -> bool:
    if misnamed().exists():
        with writing():
            name_types(misnamed().values_list("pk", flat=True)[:200])
        return True
    if not _awaiting().exists() or (space := _settled_space()) is None:
        return False
    try:
        discovery = Discovery(load_encoder(space.model, settings.DEVICE).unrelated_cosine)
    except ModelUnavailable as error:
        log.warning("%s", error)
        Space.objects.filter(pk=space.pk).update(error=str(error), failed_at=timezone.now())
        return False
    Space.objects.filter(pk=space.pk).exclude(failed_at=None).update(error="", failed_at=None)
    _discover(discovery, space)
    return True


def _awaiting() -> QuerySet[Group]:
    return Group.objects.filter(awaits_discovery=True)


def _settled_space() -> Space | None:
    """None while more is coming, so that types do not depend on how an import was batched."""
    now = timezone.now()
    space = Space.objects.filter(is_active=True).exclude(failed_at__gt=now - RETRY_MODEL_AFTER)
    coming = (
        Job.objects.filter(state=Job.State.RUNNING, due_at__gt=now),
        unread(),
        ungrouped(),
        unembedded().filter(space__is_active=True),
    )
    return None if any(work.exists() for work in coming) else space.first()


def _discover(discovery: Discovery, space: Space) -> None:
    """Groups join the types near them. The rest found new types and wait, or else stay apart."""
    last_round = _last_round()
    batch = _digests(_awaiting().order_by("pk")[:BATCH])
    vectors = _vectors(space, batch.values())
    ids = [group for group, digest in batch.items() if digest in vectors]
    types = _nearest_types(discovery, space, {group: vectors[batch[group]] for group in ids})
    pool = {group: batch[group] for group in ids if group not in types}
    if pool:
        pool |= _leftovers_near(discovery, space, np.stack([vectors[d] for d in pool.values()]))
    founded = _found_types(discovery, space, pool)
    settled = types if founded else dict.fromkeys(batch, OTHER) | types
    with writing():
        if _last_round() != last_round or _awaiting().filter(pk__in=batch).count() < len(batch):
            return
        FailureType.objects.bulk_create(
            FailureType(pk=type_id, round=last_round + 1, digests=digests)
            for type_id, digests in founded.items()
        )
        if founded:
            Group.objects.filter(pk__in=pool).update(awaits_discovery=True)
        _settle(settled)


def _digests(groups: QuerySet[Group]) -> Digests:
    return {pk: digest or 0 for pk, digest in groups.values_list("pk", "digest")}


def _last_round() -> int:
    return FailureType.objects.aggregate(last=Max("round"))["last"] or 0


def _vectors(space: Space, digests: Collection[int]) -> dict[int, Vectors]:
    rows = Vector.objects.filter(space=space).values_list("digest", "data")
    return {
        digest: from_bytes([data])[0]
        for some in batches(digests)
        for digest, data in rows.filter(digest__in=some)
        if data
    }


def _nearest_types(
    discovery: Discovery, space: Space, groups: dict[str, Vectors]
) -> dict[str, str]:
    discovered = list(FailureType.objects.exclude(round=None).order_by("pk"))
    vectors = _vectors(space, {digest for one in discovered for digest in one.digests})
    centres = {
        one: centre_of(np.stack(known))
        for one in discovered
        if (known := [vectors[digest] for digest in one.digests if digest in vectors])
    }
    if not (groups and centres):
        return {}
    types = list(centres)
    nearest = discovery.nearest(
        np.stack(list(groups.values())),
        np.stack(list(centres.values())),
        [one.round or 0 for one in types],
    )
    return {g: types[n].pk for g, n in zip(groups, nearest, strict=True) if n is not None}


def _leftovers_near(discovery: Discovery, space: Space, new: Vectors) -> Digests:
    """Groups that had too few relatives so far, and now have one more."""
    others = Group.objects.filter(found_type=OTHER, awaits_discovery=False, moved_to="")
    leftovers = list(_digests(others.order_by("pk")).items())
    near: list[tuple[str, int]] = []
    for some in chunked(leftovers, BATCH):
        vectors = _vectors(space, [digest for _, digest in some])
        if some := [(group, digest) for group, digest in some if digest in vectors]:
            rows = discovery.near_any(np.stack([vectors[digest] for _, digest in some]), new)
            near += [some[row] for row in rows]
    return dict(near[:BATCH])


def _found_types(discovery: Discovery, space: Space, pool: Digests) -> dict[str, list[int]]:
    """The central digests of each new type, by an id that comes from its most central group."""
    vectors = _vectors(space, pool.values())
    ids = sorted(group for group, digest in pool.items() if digest in vectors)
    families = discovery.families(np.array([vectors[pool[group]] for group in ids]))
    founded = {
        f"found-{ids[rows[0]]}": [pool[ids[row]] for row in rows[:CENTRAL_GROUPS]]
        for rows in families
    }
    old = FailureType.objects.in_bulk(founded)
    return {type_id: digests for type_id, digests in founded.items() if type_id not in old}


def _settle(types: dict[str, str]) -> None:
    groups = defaultdict(list)
    for group, type_id in types.items():
        groups[type_id].append(group)
    for type_id, ids in groups.items():
        Group.objects.filter(pk__in=ids).update(found_type=type_id, awaits_discovery=False)
    retype(types, replay())

"""Gives failures their groups, in the order in which their threads came. Needs no vectors."""

from collections.abc import Collection, Iterable, Mapping

from django.db.models import OuterRef, QuerySet, Subquery

from triage.clusters.joining import Leaders, keys_of
from triage.models import Failure, Fingerprint, Group, Lead
from triage.models.base import hash_id
from triage.pipeline import reading
from triage.pipeline.placing import RULES, found_group, place, save_groups
from triage.pipeline.replaying import replay
from triage.pipeline.writing import writing
from triage.ranking.profiles import Profile

BATCH = 1000


def ungrouped() -> QuerySet[Failure]:
    return Failure.objects.filter(grouped__lt=RULES)


def group_outstanding() -> bool:
    if not ungrouped().exists():
        return False
    # A fingerprint of older rules must not take the id that its successor inherits.
    current = ungrouped().exclude(thread__rules__range=(1, reading.RULES - 1))
    batch = list(current.order_by("grouped", "thread", "position")[:BATCH])
    if not batch:
        return False
    known = _groups_of({failure.fingerprint for failure in batch})
    new: dict[str, Failure] = {}
    for failure in batch:
        if failure.fingerprint not in known:
            new.setdefault(failure.fingerprint, failure)
    joins, keys = _compare([Profile.of(failure.reading) for failure in new.values()])
    groups = {fingerprint: found_group(new[fingerprint]) for fingerprint in keys}
    with writing():
        # Meanwhile another worker may have done the same, or an import replaced some rows.
        still = ungrouped().filter(pk__in=[failure.pk for failure in batch])
        leaders = set(joins.values()) - set(keys)
        if (
            still.count() == len(batch)
            and _groups_of({*known, *new}) == known
            and len(_groups_of(leaders)) == len(leaders)
        ):
            _save_fingerprints(groups, joins, keys)
            still.update(grouped=RULES)
            place({failure.thread_id for failure in batch}, replay())
    return True


def save_leads(keys: Mapping[str, Iterable[int]]) -> None:
    Lead.objects.bulk_create(
        Lead(key=key, fingerprint_id=fingerprint)
        for fingerprint in keys
        for key in keys[fingerprint]
    )


def save_fingerprints(groups: Mapping[str, str]) -> None:
    Lead.objects.filter(fingerprint__in=groups).delete()
    Fingerprint.objects.bulk_create(
        (Fingerprint(pk=pk, group_id=group, rules=RULES) for pk, group in groups.items()),
        update_conflicts=True,
        update_fields=["group", "rules"],
        unique_fields=["id"],
    )


def _groups_of(fingerprints: Collection[str]) -> dict[str, str]:
    current = Fingerprint.objects.filter(pk__in=fingerprints, rules=RULES)
    return dict(current.values_list("pk", "group"))


def _compare(profiles: list[Profile]) -> tuple[dict[str, str], dict[str, list[int]]]:
    """The leader of each that joins a group, and the keys of each that leads a new one."""
    leaders = _leaders({key for profile in profiles for key in keys_of(profile)})
    joins, keys = {}, {}
    for profile in profiles:
        if leader := leaders.leader_for(profile):
            joins[profile.fingerprint] = leader
        else:
            keys[profile.fingerprint] = leaders.add(profile)
    return joins, keys


def _leaders(keys: set[int]) -> Leaders:
    first = Failure.objects.filter(fingerprint=OuterRef("fingerprint")).order_by("thread")
    leads = Lead.objects.filter(key__in=keys, fingerprint__rules=RULES)
    found = list(leads.values_list("key", Subquery(first.values("pk")[:1])))
    rows = Failure.objects.filter(pk__in={pk for _, pk in found}).only("data").order_by()
    profiles = {row.pk: Profile.of(row.reading) for row in rows}
    return Leaders((key, profiles[pk]) for key, pk in found if pk in profiles)


def _save_fingerprints(
    groups: dict[str, Group], joins: dict[str, str], keys: dict[str, list[int]]
) -> None:
    """A leader keeps the id of its former group, unless another leader has taken it."""
    former = dict(Fingerprint.objects.filter(pk__in=[*groups, *joins]).values_list("pk", "group"))
    claimed = Group.objects.filter(rules=RULES)
    taken = set(claimed.filter(pk__in=[*groups, *former.values()]).values_list("pk", flat=True))
    for fingerprint, group in groups.items():
        wishes = former.get(fingerprint, fingerprint), fingerprint
        spare = f"{hash_id(f'{fingerprint} {RULES}'.encode()):016x}"
        group.pk, group.rules = next((id_ for id_ in wishes if id_ not in taken), spare), RULES
        taken.add(group.pk)
    save_groups(groups.values())
    ids = _groups_of(set(joins.values())) | {key: group.pk for key, group in groups.items()}
    ids |= {fingerprint: ids[leader] for fingerprint, leader in joins.items()}
    save_fingerprints({fingerprint: ids[fingerprint] for fingerprint in [*groups, *joins]})
    save_leads(keys)
    for fingerprint, old in former.items():
        if old not in taken:
            Group.objects.filter(pk=old).update(moved_to=ids[fingerprint])

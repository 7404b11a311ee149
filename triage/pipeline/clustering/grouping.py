"""Gives failures their groups, in the order in which their threads came. Needs no vectors."""

from collections.abc import Collection, Iterable, Mapping

from django.db.models import F, OuterRef, QuerySet, Subquery

from triage.clusters.joining import Leaders, keys_of
from triage.models import Failure, Group, Identity, Lead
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
    # An identity of older rules must not take the id that its successor inherits.
    current = ungrouped().exclude(thread__rules__range=(1, reading.RULES - 1))
    batch = list(current.order_by("grouped", "thread", "position")[:BATCH])
    if not batch:
        return False
    known = _groups_of({failure.identity for failure in batch})
    new: dict[str, Failure] = {}
    for failure in batch:
        if failure.identity not in known:
            new.setdefault(failure.identity, failure)
    joins, keys = _compare(new.values())
    groups = {identity: found_group(new[identity]) for identity in keys}
    with writing():
        # Meanwhile another worker may have done the same, or an import replaced some rows.
        still = ungrouped().filter(pk__in=[failure.pk for failure in batch])
        leaders = set(joins.values()) - set(keys)
        if (
            still.count() == len(batch)
            and _groups_of({*known, *new}) == known
            and len(_groups_of(leaders)) == len(leaders)
        ):
            _save_identities(groups, joins, keys)
            still.update(grouped=RULES)
            place({failure.thread_id for failure in batch}, replay())
    return True


def save_leads(keys: Mapping[str, Iterable[int]]) -> None:
    Lead.objects.bulk_create(
        Lead(key=key, identity_id=identity) for identity in keys for key in keys[identity]
    )


def save_identities(groups: Mapping[str, str]) -> None:
    Lead.objects.filter(identity__in=groups).delete()
    Identity.objects.bulk_create(
        (Identity(pk=pk, group_id=group, rules=RULES) for pk, group in groups.items()),
        update_conflicts=True,
        update_fields=["group", "rules"],
        unique_fields=["id"],
    )


def _groups_of(identities: Collection[str]) -> dict[str, str]:
    current = Identity.objects.filter(pk__in=identities, rules=RULES)
    return dict(current.values_list("pk", "group"))


def _compare(new: Collection[Failure]) -> tuple[dict[str, str], dict[str, list[int]]]:
    """The leader of each that joins a group, and the keys of each that leads a new one."""
    profiles = [Profile.of(row.reading) for row in new if row.identity == row.fingerprint]
    leaders = _leaders({key for profile in profiles for key in keys_of(profile)})
    joins: dict[str, str] = {}
    keys: dict[str, list[int]] = {}
    for profile in profiles:
        if leader := leaders.leader_for(profile):
            joins[profile.fingerprint] = leader
        else:
            keys[profile.fingerprint] = leaders.add(profile)
    return joins, keys | {row.identity: [] for row in new if row.identity != row.fingerprint}


def _leaders(keys: set[int]) -> Leaders:
    first = Failure.objects.filter(
        fingerprint=F("identity"), identity=OuterRef("identity")
    ).order_by("thread", "position")
    leads = Lead.objects.filter(key__in=keys, identity__rules=RULES)
    found = list(leads.values_list("key", Subquery(first.values("pk")[:1])))
    rows = Failure.objects.filter(pk__in={pk for _, pk in found}).only("data").order_by()
    profiles = {row.pk: Profile.of(row.reading) for row in rows}
    return Leaders((key, profiles[pk]) for key, pk in found if pk in profiles)


def _save_identities(
    groups: dict[str, Group], joins: dict[str, str], keys: dict[str, list[int]]
) -> None:
    """A leader keeps the id of its former group, unless another leader has taken it."""
    former = dict(Identity.objects.filter(pk__in=[*groups, *joins]).values_list("pk", "group"))
    claimed = Group.objects.filter(rules=RULES)
    taken = set(claimed.filter(pk__in=[*groups, *former.values()]).values_list("pk", flat=True))
    for identity, group in groups.items():
        wishes = former.get(identity, identity), identity
        spare = f"{hash_id(f'{identity} {RULES}'.encode()):016x}"
        group.pk, group.rules = next((id_ for id_ in wishes if id_ not in taken), spare), RULES
        taken.add(group.pk)
    save_groups(groups.values())
    ids = _groups_of(set(joins.values())) | {key: group.pk for key, group in groups.items()}
    ids |= {identity: ids[leader] for identity, leader in joins.items()}
    save_identities({identity: ids[identity] for identity in [*groups, *joins]})
    save_leads(keys)
    for identity, old in former.items():
        if old not in taken:
            Group.objects.filter(pk=old).update(moved_to=ids[identity])

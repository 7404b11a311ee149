"""Curation in an export, with the ids that it names and that another import might not repeat."""

from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import groupby
from typing import Annotated, Any
from uuid import UUID

import msgspec
from django.db.models import Count, Exists, F, OuterRef, QuerySet

from triage.clusters.joining import keys_of
from triage.models import Decision, Failure, FailureType, Group, Identity, Thread
from triage.models.threads import named
from triage.pipeline.clustering.grouping import save_identities, save_leads
from triage.pipeline.placing import RULES, found_group, save_groups
from triage.pipeline.replaying import replay
from triage.pipeline.writing import writing
from triage.ranking.profiles import Profile
from triage.records import REPOSITORY, Entry

GroupId = Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{16}\Z")]
AnyId = Annotated[str, msgspec.Meta(pattern=r"\A[a-z0-9_-]{0,80}\Z")]
ThreadName = Annotated[str, msgspec.Meta(pattern=rf"\A(?:{REPOSITORY}#\d{{1,18}})?\Z")]


class GroupEntry(msgspec.Struct):
    id: GroupId
    identities: list[GroupId] = []  # its leader first
    moved_to: GroupId | None = None


class TypeEntry(msgspec.Struct):
    id: AnyId
    name: str
    named_from: ThreadName
    round: Annotated[int, msgspec.Meta(ge=0, lt=2**31 - 1)]
    digests: list[Annotated[str, msgspec.Meta(pattern=r"\A[0-7][0-9a-f]{15}\Z")]]


class DecisionEntry(msgspec.Struct):
    id: UUID
    kind: Decision.Kind
    subject: AnyId
    target: AnyId
    text: str
    members: list[tuple[GroupId, ThreadName]]
    author: str
    made_at: Annotated[datetime, msgspec.Meta(tz=True)]
    is_undone: bool


def export_entries() -> Iterator[Entry]:
    for kind, entries in ("group", _groups()), ("failure-type", _types()), ("decision", _log()):
        for entry in entries:
            yield Entry(kind, msgspec.to_builtins(entry))


def restore_entry(entry: Entry) -> bool:
    """False when the kind is another's. Raises `ValueError` when the entry is malformed."""
    if entry.kind not in _RESTORERS:
        return False
    shape, restore = _RESTORERS[entry.kind]
    data = msgspec.convert(entry.data, shape)
    with writing():
        restore(data)
    return True


def _groups() -> Iterator[GroupEntry]:
    """Only those whose id does not follow from a lone identity."""
    live = Identity.objects.filter(Exists(Failure.objects.filter(identity=OuterRef("pk"))))
    rows = live.filter(group__in=live.exclude(pk=F("group")).values("group")).annotate(
        keys=Count("leads")
    )
    ordered = rows.order_by("group", "-keys", "pk").values_list("group", "pk")
    for group, pairs in groupby(ordered, key=lambda pair: pair[0]):
        yield GroupEntry(group, [identity for _, identity in pairs])
    for pk, target in (
        Group.objects.exclude(moved_to="").order_by("pk").values_list("pk", "moved_to")
    ):
        yield GroupEntry(pk, moved_to=target)


def _types() -> Iterator[TypeEntry]:
    discovered = FailureType.objects.exclude(round=None).select_related("named_from__repository")
    for one in discovered.order_by("pk"):
        source = one.named_from.name if one.named_from else ""
        digests = [f"{digest:016x}" for digest in one.digests]
        yield TypeEntry(one.pk, one.found_name if source else "", source, one.round or 0, digests)


def _log() -> Iterator[DecisionEntry]:
    for row in Decision.objects.values():
        theirs = Thread.objects.filter(pk__in=[thread for _, thread in row["members"]])
        names = {None: "", **_names(theirs)}
        members = [(one, names[thread]) for one, thread in row["members"] if thread in names]
        yield msgspec.convert({**row, "members": members}, DecisionEntry)


def _names(threads: QuerySet[Thread]) -> dict[int | None, str]:
    rows = threads.values_list("pk", "repository__key", "number")
    return {pk: f"{repository}#{number}" for pk, repository, number in rows}


def _restore_group(entry: GroupEntry) -> None:
    if entry.moved_to:
        Group.objects.get_or_create(pk=entry.id)
        Group.objects.filter(pk=entry.id, rules__lt=RULES).update(moved_to=entry.moved_to)
        return
    failures = Failure.objects.filter(identity__in=entry.identities)
    present = set(failures.values_list("identity", flat=True))
    ours = [identity for identity in entry.identities if identity in present]
    if Identity.objects.filter(pk__in=ours, group=entry.id, rules=RULES).count() == len(ours):
        return
    _dissolve({*ours} - {entry.id}, into=entry.id)
    leader = failures.filter(identity=ours[0]).earliest("thread", "position")
    group = found_group(leader)
    group.pk, group.rules = entry.id, RULES
    save_groups([group])
    save_identities(dict.fromkeys(ours, entry.id))
    if leader.identity == leader.fingerprint:
        save_leads({leader.identity: keys_of(Profile.of(leader.reading))})
    failures.update(grouped=0)


def _dissolve(group_ids: set[str], into: str) -> None:
    """Groups that this base formed around these identities; what joined them is grouped anew."""
    Group.objects.filter(pk__in=group_ids).update(rules=0, moved_to=into, awaits_discovery=False)
    strays = Identity.objects.filter(group__in=group_ids)
    Failure.objects.filter(identity__in=strays.values("pk")).update(grouped=0)
    strays.delete()


def _restore_type(entry: TypeEntry) -> None:
    source = Thread.objects.filter(named(filter(None, [entry.named_from]))).first()
    facts = {
        "found_name": entry.name,
        "named_from": source,
        "round": entry.round,
        "digests": [int(digest, 16) for digest in entry.digests],
    }
    if not FailureType.objects.filter(pk=entry.id, round__isnull=False).exists():
        FailureType.objects.update_or_create(pk=entry.id, defaults=facts)


def _restore_decision(entry: DecisionEntry) -> None:
    decision = Decision(**msgspec.structs.asdict(entry))
    msgspec.convert(decision.group_ids, list[GroupId])
    if not all(decision.type_ids):
        raise ValueError("The decision names no failure type.")
    if not Decision.objects.filter(pk=entry.id).exists():
        theirs = Thread.objects.filter(named(name for _, name in entry.members if name))
        ids = {"": None, **{name: pk for pk, name in _names(theirs).items()}}
        decision.members = [(one, ids[name]) for one, name in entry.members if name in ids]
        decision.save()
        replay()


_RESTORERS: dict[str, tuple[type[msgspec.Struct], Callable[[Any], None]]] = {
    "group": (GroupEntry, _restore_group),
    "failure-type": (TypeEntry, _restore_type),
    "decision": (DecisionEntry, _restore_decision),
}

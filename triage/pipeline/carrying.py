"""Keeps a thread in its groups when it is read again, even by rules that change fingerprints."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set

from triage.models import Decision, Failure, Group, Identity
from triage.pipeline.placing import RULES, place
from triage.pipeline.replaying import replay


def carry_over(old: list[Failure], new: list[Failure], outdated: Set[int]) -> None:
    """`outdated` are the threads that other rules had read. Call it inside `writing()`."""
    if not old:
        return
    pairs = list(_successions([row for row in old if row.thread_id in outdated], new))
    if pairs:
        _inherit_groups(pairs)
        _inherit_decisions(pairs)
    place({row.thread_id for row in old}, replay())


def _successions(old: list[Failure], new: list[Failure]) -> Iterator[tuple[Failure, Failure]]:
    """Pairs each failure whose identity is gone with the new one on the same lines."""
    before, after = ({(row.thread_id, row.identity) for row in rows} for rows in (old, new))
    by_post = defaultdict(list)
    for row in new:
        by_post[row.thread_id, row.post].append(row)
    for row in old:
        if (row.thread_id, row.identity) not in after:
            heirs = [heir for heir in by_post[row.thread_id, row.post] if _overlap(row, heir)]
            if heirs:
                yield row, min(heirs, key=lambda one: (one.thread_id, one.identity) in before)


def _overlap(one: Failure, other: Failure) -> bool:
    (start, end), (other_start, other_end) = one.data["lines"], other.data["lines"]
    return bool(start <= other_end and other_start <= end)


def _inherit_groups(pairs: list[tuple[Failure, Failure]]) -> None:
    known = Identity.objects.filter(pk__in={row.identity for pair in pairs for row in pair})
    groups = dict(known.values_list("pk", "group"))
    wishes = []
    for old, new in pairs:
        former = groups.get(old.identity)
        if former and new.identity not in groups:
            groups[new.identity] = former
            wishes.append(Identity(pk=new.identity, group_id=former))
        elif former and former != groups[new.identity]:
            unclaimed = Group.objects.filter(pk=former, rules__lt=RULES)
            unclaimed.update(moved_to=groups[new.identity])
    Identity.objects.bulk_create(wishes)


def _inherit_decisions(pairs: Iterable[tuple[Failure, Failure]]) -> None:
    heirs = defaultdict(list)
    for old, new in pairs:
        heirs[old.identity].append(new)
    for decision in Decision.objects.filter(kind__in=Decision.ABOUT_MEMBERS):
        members = {tuple(member) for member in decision.members}
        inherited = {
            (heir.identity, thread)
            for identity, thread in members
            for heir in heirs.get(identity, ())
            if thread in (None, heir.thread_id)
        }
        if inherited - members:
            decision.members = [*decision.members, *(inherited - members)]
            decision.save(update_fields=["members"])

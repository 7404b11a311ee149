import secrets
from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction
from django.utils.text import slugify

from triage.models import Decision, Failure, FailureType, Group
from triage.pipeline.replaying import replay
from triage.pipeline.writing import writing

Kind = Decision.Kind


class Refused(Exception):
    """Says why, in words for the person who asked."""


@dataclass(frozen=True)
class Curator:
    """An empty name or answer takes the earlier one back."""

    author: str

    def name_group(self, group: Group, name: str) -> Decision:
        return self._decide(Kind.NAME_GROUP, group.pk, text=name)

    def name_type(self, failure_type: FailureType, name: str) -> Decision:
        return self._decide(Kind.NAME_TYPE, failure_type.pk, text=name)

    def answer(self, group: Group, text: str) -> Decision:
        return self._decide(Kind.ANSWER, group.pk, text=text)

    def merge_group(self, group: Group, into: Group) -> Decision:
        if group == into:
            raise Refused("A group cannot be merged into itself.")
        return self._decide(Kind.MERGE_GROUP, group.pk, into.pk)

    def merge_type(self, failure_type: FailureType, into: FailureType) -> Decision:
        if failure_type == into:
            raise Refused("A failure type cannot be merged into itself.")
        return self._decide(Kind.MERGE_TYPE, failure_type.pk, into.pk)

    def move_group(self, group: Group, to: FailureType) -> Decision:
        return self._decide(Kind.MOVE_GROUP, group.pk, to.pk)

    def move_group_to_new_type(self, group: Group, name: str) -> Decision:
        type_id = f"{slugify(name)[:50] or 'type'}-{secrets.token_hex(4)}"
        with transaction.atomic():
            self._decide(Kind.NAME_TYPE, type_id, text=name)
            return self._decide(Kind.MOVE_GROUP, group.pk, type_id)

    def split(self, group: Group, threads: Collection[int]) -> Decision:
        """The decision's target is the new group."""
        members = _members(group, threads)
        return self._decide(Kind.SPLIT, group.pk, secrets.token_hex(8), members=members)

    def move_threads(self, group: Group, threads: Collection[int], to: Group) -> Decision:
        if group == to:
            raise Refused("These threads are in that group already.")
        return self._decide(Kind.MOVE_MEMBERS, group.pk, to.pk, members=_members(group, threads))

    def _decide(self, kind: str, subject: str, target: str = "", **details: object) -> Decision:
        with writing():
            decision = Decision.objects.create(
                kind=kind, subject=subject, target=target, author=self.author, **details
            )
            replay()
        return decision


def set_undone(decision: Decision, is_undone: bool = True) -> None:
    """Later decisions stand. False redoes it."""
    with writing():
        Decision.objects.filter(pk=decision.pk).update(is_undone=is_undone)
        replay()


def _members(group: Group, threads: Collection[int]) -> list[tuple[str, int | None]]:
    """An identity that leaves with all of its threads takes its future reports along."""
    rows = set(Failure.objects.filter(group=group).values_list("identity", "thread"))
    leaving = {(identity, thread) for identity, thread in rows if thread in threads}
    if not leaving:
        raise Refused("Tick at least one thread of this group.")
    if leaving == rows:
        raise Refused("That is the whole group. Leave a thread in it, or merge the group.")
    alike = Failure.objects.filter(identity__in={identity for identity, _ in leaving})
    staying = {identity for identity, _ in set(alike.values_list("identity", "thread")) - leaving}
    members = ((one, thread if one in staying else None) for one, thread in sorted(leaving))
    return list(dict.fromkeys(members))

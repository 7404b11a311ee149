"""Replays the log of staff's decisions over what the rules found. Running it twice does no harm."""

from collections.abc import Iterable

from triage.clusters.overlay import Merges, Overlay
from triage.models import Decision, Failure, FailureType, Group, Identity
from triage.models.groups import UNNAMED
from triage.pipeline.placing import batches, place, retype

Kind = Decision.Kind


def replay() -> Overlay:
    """Call it inside `writing()`. Undone decisions still say which rows to look at."""
    decisions = list(Decision.objects.all())
    overlay = Overlay()
    if not decisions:
        return overlay
    group_ids = {id_ for decision in decisions for id_ in decision.group_ids}
    type_ids = {id_ for decision in decisions for id_ in decision.type_ids}
    moves = _moves(group_ids)
    group_ids |= {moves.end_of(id_) for id_ in group_ids}
    for decision in decisions:
        _apply(decision, overlay, moves)
    _write_types(type_ids, overlay)
    _write_groups(group_ids, overlay)
    _move_members(decisions, group_ids, overlay)
    merged = {one.subject for one in decisions if one.kind == Kind.MERGE_TYPE}
    in_merged = Group.objects.filter(found_type__in=merged).values_list("pk", flat=True)
    retype({*group_ids, *in_merged}, overlay)
    return overlay


def _moves(group_ids: set[str]) -> Merges:
    """Where later rules have put the groups that decisions name."""
    moves, seen = Merges(), set[str]()
    while wanted := group_ids - seen:
        seen |= wanted
        moved = Group.objects.filter(pk__in=wanted).exclude(moved_to="").order_by("pk")
        for pk, target in moved.values_list("pk", "moved_to"):
            moves.add(pk, target)
            group_ids = group_ids | {target}
    return moves


def _apply(decision: Decision, overlay: Overlay, moves: Merges) -> None:
    subject, target = moves.end_of(decision.subject), moves.end_of(decision.target)
    if decision.is_undone:
        if decision.kind == Kind.SPLIT:
            overlay.undone_splits[target] = subject
        return
    match decision.kind:
        case Kind.NAME_GROUP:
            overlay.group_names[subject] = decision.text
        case Kind.ANSWER:
            overlay.answers[subject] = decision.text
            overlay.answer_authors[subject] = decision.author if decision.text else ""
        case Kind.MERGE_GROUP:
            overlay.groups.add(subject, target)
        case Kind.SPLIT | Kind.MOVE_MEMBERS:
            overlay.place(decision.members, target)
        case Kind.MOVE_GROUP:
            overlay.group_types[subject] = target
        case Kind.NAME_TYPE:
            overlay.type_names[subject] = decision.text
        case Kind.MERGE_TYPE:
            overlay.types.add(subject, target)


def _write_types(ids: set[str], overlay: Overlay) -> None:
    FailureType.objects.bulk_create(
        (
            FailureType(
                pk=pk,
                found_name=UNNAMED,
                given_name=overlay.type_names.get(pk, ""),
                merged_into=overlay.types.into(pk),
            )
            for pk in sorted(ids)
        ),
        update_conflicts=True,
        update_fields=["given_name", "merged_into"],
        unique_fields=["id"],
    )


def _write_groups(ids: set[str], overlay: Overlay) -> None:
    names, answers, authors = map(
        overlay.groups.gathered, (overlay.group_names, overlay.answers, overlay.answer_authors)
    )
    Group.objects.bulk_create(
        (
            Group(
                pk=pk,
                given_name=names.get(pk, ""),
                answer=answers.get(pk, ""),
                answer_author=authors.get(pk, ""),
                merged_into=overlay.groups.into(pk) or overlay.undone_splits.get(pk, ""),
            )
            for pk in sorted(ids)
        ),
        update_conflicts=True,
        update_fields=["given_name", "answer", "answer_author", "merged_into"],
        unique_fields=["id"],
    )


def _move_members(decisions: Iterable[Decision], group_ids: set[str], overlay: Overlay) -> None:
    named = {identity for decision in decisions for identity, _ in decision.members}
    merged = {id_ for id_ in group_ids if overlay.groups.into(id_)}
    visitors = Failure.objects.filter(group__in=group_ids).order_by()
    identities = {
        *named,
        *Identity.objects.filter(group__in=merged).values_list("pk", flat=True),
        *visitors.values_list("identity", flat=True).distinct(),
    }
    misplaced = set()
    for some in batches(identities):
        found = dict(Identity.objects.filter(pk__in=some).values_list("pk", "group"))
        rows = Failure.objects.filter(identity__in=found).order_by()
        for identity, group, thread in rows.values_list("identity", "group", "thread"):
            if group != overlay.group_of(identity, thread, found[identity]):
                misplaced.add(thread)
    place(misplaced, overlay)

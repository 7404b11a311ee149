"""How often a group was seen, and what its failure type is called, for this reader."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Case, Count, F, Q, QuerySet, TextField, Value, When

from triage.models import FailureType, Member, Repository
from triage.models.groups import UNNAMED


@dataclass(frozen=True)
class Sighting:
    threads: int
    repositories: int
    type_id: str
    type_name: str


def sightings(group_ids: Iterable[str], sees_private: bool) -> dict[str, Sighting]:
    """Leaves out the groups of which the reader can see no thread."""
    members = visible_members(sees_private).filter(group__in=list(group_ids))
    rows = list(
        members.values_list("group", "failure_type").annotate(
            threads=Count("*"), repositories=Count("repository", distinct=True)
        )
    )
    names = type_names(sees_private, [row[1] for row in rows])
    return {
        group: Sighting(threads, repositories, type_id, names[type_id])
        for group, type_id, threads, repositories in rows
    }


def visible_members(sees_private: bool) -> QuerySet[Member]:
    if sees_private:
        return Member.objects.all()
    return Member.objects.exclude(repository__in=Repository.objects.filter(is_private=True))


def type_names(sees_private: bool, ids: Iterable[str] | None = None) -> dict[str, str]:
    """A discovered name quotes a thread, so it shows only to those who may read that thread."""
    source = (
        Q(named_from__isnull=False) if sees_private else Q(named_from__repository__is_private=False)
    )
    name = Case(
        When(~Q(given_name=""), then=F("given_name")),
        When(Q(round=None) | source, then=F("found_name")),
        default=Value(UNNAMED),
        output_field=TextField(),
    )
    types = FailureType.objects.filter(Q() if ids is None else Q(pk__in=ids))
    return dict(types.annotate(name=name).values_list("pk", "name"))

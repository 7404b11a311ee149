"""The log of staff's decisions, in words."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.urls import reverse

from triage.models import Decision
from triage.search.browsing.listing import group_rows
from triage.search.browsing.scope import Scope
from triage.search.sightings import type_names

Kind = Decision.Kind
_WORDS: dict[str, tuple[str, str]] = {
    Kind.NAME_GROUP: ("named the group", ""),
    Kind.ANSWER: ("wrote an answer for", ""),
    Kind.MERGE_GROUP: ("merged the group", "into"),
    Kind.SPLIT: ("split threads off", "into"),
    Kind.MOVE_MEMBERS: ("moved threads from", "to"),
    Kind.MOVE_GROUP: ("moved the group", "to"),
    Kind.NAME_TYPE: ("named the failure type", ""),
    Kind.MERGE_TYPE: ("merged the failure type", "into"),
}
_TAKEN_BACK: dict[str, str] = {
    Kind.NAME_GROUP: "took back the name of",
    Kind.NAME_TYPE: "took back the name of",
    Kind.ANSWER: "removed the answer for",
}


@dataclass(frozen=True)
class Told:
    decision: Decision
    parts: list[tuple[str, str, str]]  # some words, then the title and the address of a link


def decisions_about(id_: str = "") -> QuerySet[Decision]:
    about = Q(subject=id_) | Q(target=id_) if id_ else Q()
    return Decision.objects.filter(about).reverse()


def told(decisions: Iterable[Decision]) -> list[Told]:
    """For staff, who see private repositories."""
    decisions = list(decisions)
    group_ids = [id_ for decision in decisions for id_ in decision.group_ids]
    titles = {row.group.pk: row.title for row in group_rows(group_ids, Scope(sees_private=True))}
    titles |= type_names(True, [id_ for decision in decisions for id_ in decision.type_ids])
    return [Told(decision, _parts(decision, titles)) for decision in decisions]


def _parts(decision: Decision, titles: dict[str, str]) -> list[tuple[str, str, str]]:
    verb, link = _WORDS[decision.kind]
    words = verb if decision.text else _TAKEN_BACK.get(decision.kind, verb), link
    pages = [(id_, "group") for id_ in decision.group_ids]
    pages += [(id_, "failure_type") for id_ in decision.type_ids]
    return [
        (said, titles.get(id_, id_), reverse(page, args=[id_]))
        for said, (id_, page) in zip(words, pages, strict=False)
    ]

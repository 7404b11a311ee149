"""One group or failure type: where its id leads now, its answers, and its neighbours."""

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from triage.clusters.catalogue import OTHER, known_types
from triage.clusters.packages import packages_of
from triage.indexes.live import live
from triage.models import Failure, FailureType, Group, Member
from triage.search.answers import group_answer, own_answers
from triage.search.browsing.listing import GroupRow, group_rows, groups_by_size
from triage.search.browsing.scope import Scope, commonest
from triage.search.results import QuotedAnswer
from triage.search.sightings import type_names

MAX_HOPS = 10
CONSIDERED = 20
ANSWERS = 3
PACKAGES = 6
RELATED = 6
RELATED_CLOSENESS = 0.5
GRADES = ("fixed", "confirmed", "suggested")


def find_group(pk: str, scope: Scope) -> Group | None:
    """Follows merges. None when the reader can see no thread where they end."""
    for _ in range(MAX_HOPS):
        group = Group.objects.filter(pk=pk).first()
        if group is None or scope.unfiltered().members().filter(group=group).exists():
            return group
        pk = group.merged_into or group.moved_to
    return None


def find_type(pk: str, scope: Scope) -> FailureType | None:
    found = FailureType.objects.filter(pk=pk).first()
    if found and found.merged_into:
        found = FailureType.objects.filter(pk=found.merged_into).first()
    is_seen = found and scope.unfiltered().members().filter(failure_type=found).exists()
    return found if is_seen else None


def type_choices() -> list[tuple[str, str]]:
    """For staff: the types that have threads, and all of the catalogue."""
    has_members = Exists(Member.objects.filter(failure_type=OuterRef("pk")))
    types = FailureType.objects.filter(has_members | Q(pk__in=known_types()), merged_into="")
    names = type_names(True, types.values_list("pk", flat=True))
    return sorted(names.items(), key=lambda choice: choice[1].lower())


def with_threads(members: QuerySet[Member]) -> QuerySet[Member]:
    wide = "thread__body", "thread__events", "failure__data"
    return members.select_related("thread__repository", "failure").defer(*wide)


def newest_first(members: QuerySet[Member]) -> QuerySet[Member]:
    return members.order_by(F("day").desc(nulls_last=True), "-failure_id")


def best_first(members: QuerySet[Member]) -> QuerySet[Member]:
    recency = F("fixed_on").desc(nulls_last=True), F("day").desc(nulls_last=True)
    return members.order_by("-is_cause", "-is_solved", *recency, "failure_id")


def answers_of(members: list[Member]) -> dict[int, QuotedAnswer]:
    """By the member's id. Load the members `with_threads`."""
    own = own_answers(member.thread for member in members)
    posts = {member.pk: (member.thread_id, member.failure.post) for member in members}
    return {pk: own[post] for pk, post in posts.items() if post in own}


def best_answers(group: Group, scope: Scope) -> list[QuotedAnswer]:
    """What staff wrote, then the best of the threads. Maintainers often paste one reply."""
    answered = best_first(scope.unfiltered().members().filter(group=group, is_answered=True))
    found = answers_of(list(with_threads(answered)[:CONSIDERED])).values()
    distinct: dict[str, QuotedAnswer] = {}
    for answer in sorted(found, key=lambda a: (GRADES.index(a.grade), a.role != "maintainer")):
        distinct.setdefault(answer.body, answer)
    return [*filter(None, [group_answer(group)]), *list(distinct.values())[:ANSWERS]]


def representative(members: QuerySet[Member]) -> Failure | None:
    """Of the latest reports, one with a stack of the usual depth."""
    ids = list(newest_first(members).values_list("pk", flat=True)[:CONSIDERED])
    rows = Failure.objects.filter(pk__in=ids).select_related("repository").order_by("pk")
    stacked = [row for row in rows if row.reading.frames] or list(rows)
    stacked.sort(key=lambda row: len(row.reading.frames))
    return stacked[len(stacked) // 2] if stacked else None


def packages_in(members: QuerySet[Member], typical: Failure) -> dict[str, int]:
    """How often each is the innermost one; 0 for those further out in the typical stack."""
    innermost = dict(commonest(members, "package", PACKAGES))
    stack = packages_of(typical.reading, typical.repository.key)[:PACKAGES]
    return innermost | {name: 0 for name in stack if name not in innermost}


def related_groups(group: Group, failure: Failure, scope: Scope) -> list[GroupRow]:
    """The nearest in meaning, then the largest of its type."""
    scope = scope.unfiltered()
    others = scope.members().exclude(group=group)
    near = _near_digests(failure.digest_id)
    theirs = Failure.objects.filter(digest__in=near).values("pk")
    pairs = others.filter(failure__in=theirs).values_list("failure__digest", "group").distinct()
    ids = [pk for _, pk in sorted(pairs, key=lambda pair: (-near[pair[0]], pair[1]))]
    if group.failure_type_id != OTHER:
        kin = groups_by_size(others.filter(failure_type=group.failure_type_id))
        ids += [pk for pk, _ in kin[:RELATED]]
    return group_rows(list(dict.fromkeys(ids))[:RELATED], scope)


def _near_digests(digest: int) -> dict[int, float]:
    if (vectors := live.vectors) is None:
        return {}
    index, encoder = vectors
    own = index.vectors_of([digest])
    floor = encoder.unrelated_cosine + RELATED_CLOSENESS * (1 - encoder.unrelated_cosine)
    nearest = index.nearest(own[digest], 60) if own else {}
    return {other: cosine for other, cosine in nearest.items() if cosine >= floor}

"""Names discovered types after their own failures, and after public ones wherever it can."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet

from triage.clusters.naming import name_of
from triage.models import Failure, FailureType, Member

SAMPLE = 40


def misnamed() -> QuerySet[FailureType]:
    """Types that quote no thread, a deleted one, or a private one though they have a public one."""
    members = Member.objects.filter(failure_type=OuterRef("pk"))
    has_public = Exists(members.filter(repository__is_private=False))
    return FailureType.objects.filter(
        Q(Exists(members), named_from=None)
        | Q(has_public, named_from__repository__is_private=True),
        round__isnull=False,
    )


def name_types(ids: Iterable[str]) -> None:
    for failure_type in FailureType.objects.filter(pk__in=list(ids)):
        members = Member.objects.filter(failure_type=failure_type)
        public = members.filter(repository__is_private=False)
        chosen = (public if public.exists() else members).order_by("thread", "group")
        firsts: dict[str, int] = {}
        for group, failure in chosen.values_list("group", "failure")[: SAMPLE * 10]:
            firsts.setdefault(group, failure)
        place = {digest: place for place, digest in enumerate(failure_type.digests)}
        sample = sorted(
            Failure.objects.filter(pk__in=list(firsts.values())[:SAMPLE]),
            key=lambda row: (place.get(row.digest_id, len(place)), row.fingerprint),
        )
        failure_type.found_name, source = name_of([row.reading for row in sample])
        failure_type.named_from_id = sample[source].thread_id
        failure_type.save(update_fields=["found_name", "named_from"])

"""What maintainers could do next."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from triage.models import Group, Member, Repository, Thread
from triage.search.answers import group_answer
from triage.search.browsing.groups import answers_of, best_first, newest_first, with_threads
from triage.search.browsing.listing import groups_by_size
from triage.search.browsing.scope import Scope
from triage.search.results import QuotedAnswer

FREQUENT = 2
MAX_QUOTED = 1500


@dataclass(frozen=True)
class Twin:
    thread: Thread
    group: Group
    answer: QuotedAnswer

    @property
    def reply(self) -> str:
        """Markdown to post in the open issue."""
        answer = self.answer
        if answer.issue is None:
            return f"This looks like a known failure.\n\n{answer.body}"
        text = answer.body.strip()
        lines = (text[:MAX_QUOTED] + " …" * (len(text) > MAX_QUOTED)).splitlines()
        source = answer.url if (answer.url or "").startswith("http") else answer.issue
        quotation = "\n".join(f"> {line}".rstrip() for line in lines)
        return (
            f"This looks like the same failure as {answer.issue}, where this solved it:\n\n"
            f"{quotation}\n\nSource: {source}\n\nDoes that solve it for you too?"
        )


def unanswered(scope: Scope) -> QuerySet[Member, Any]:
    """Frequent groups in which no thread has an answer, with their sizes."""
    answered = scope.unfiltered().members().filter(group=OuterRef("group"), is_answered=True)
    reports = scope.reports().filter(~Exists(answered)).exclude(group__in=_answered_by_staff())
    return groups_by_size(reports, at_least=FREQUENT)


def reported_after_fix(scope: Scope) -> QuerySet[Member, Any]:
    """Groups, with how often a repository had them reported since it last fixed them."""
    fixes = Member.objects.filter(fixed_on__isnull=False)
    theirs = fixes.filter(group=OuterRef("group"), repository=OuterRef("repository"))
    last_fix = Subquery(theirs.order_by("-fixed_on").values("fixed_on")[:1])
    reports = scope.reports().filter(group__in=fixes.values("group"), fixed_on=None)
    return groups_by_size(reports.filter(day__gt=last_fix))


def open_with_solved_twin(scope: Scope) -> QuerySet[Member, int]:
    """The ids of members, for `twins`."""
    is_solved = Exists(_quotable_solutions()) | Q(group__in=_answered_by_staff())
    waiting = scope.reports().filter(is_solved, is_waiting=True)
    return newest_first(waiting).values_list("pk", flat=True)


def twins(member_ids: Sequence[int]) -> list[Twin]:
    """A solution from the issue's own repository comes before any other."""
    solutions = best_first(_quotable_solutions()).values("pk")
    best = Coalesce(
        Subquery(solutions.filter(repository=OuterRef("repository"))[:1]), Subquery(solutions[:1])
    )
    members = with_threads(Member.objects.filter(pk__in=member_ids)).select_related("group")
    waiting = list(newest_first(members).annotate(solution=best))
    solved = Member.objects.filter(pk__in={member.solution for member in waiting})
    answers = answers_of(list(with_threads(solved)))
    return [
        Twin(member.thread, member.group, answer)
        for member in waiting
        if (answer := group_answer(member.group) or answers.get(member.solution))
    ]


def _quotable_solutions() -> QuerySet[Member]:
    """A reply gets posted, so it never carries a private thread into another repository."""
    private = Repository.objects.filter(is_private=True)
    is_quotable = Q(repository=OuterRef("repository")) | ~Q(repository__in=private)
    return Member.objects.filter(is_quotable, group=OuterRef("group"), is_solved=True)


def _answered_by_staff() -> QuerySet[Group]:
    return Group.objects.filter(answer__gt="")

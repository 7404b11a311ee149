"""Failures that the tests of grouping and browsing share."""

from html import unescape

from django.utils.html import strip_tags

from tests.threads import thread, traceback
from triage.models import Failure, Group, Member, Thread

MISSING = traceback("ModuleNotFoundError: No module named 'yaml'")
MISSING_TOO = traceback("ModuleNotFoundError: No module named 'toml'")
KEY = traceback("KeyError: 'currency'", "main", "convert", package="coinage")
_STACK = "main", "reconcile_books", "balance_period", "check_postings"
_UNBALANCED = (
    "RuntimeError: The postings of the quarterly ledger disagree with the trial balance, "
    "because the accruals of the subsidiary were revalued twice in {} currency"
)
NEAR = [traceback(_UNBALANCED.format(word), *_STACK) for word in ("a", "the", "that")]
# A family that the catalogue does not know.
SEALED = [
    traceback(f"RuntimeError: The accounting period is sealed {how}", site)
    for how, site in [
        ("by the auditor", "post"),
        ("against new bookings", "book"),
        ("until the review", "amend"),
        ("for all clerks", "enter"),
    ]
]
LISTS = ["/worklist", "/worklist/solved-twins", "/worklist/after-fix"]


def threads(*logs, first=1, **facts):
    return [thread(number, log, **facts) for number, log in enumerate(logs, first)]


def group_of(number):
    return Group.objects.get(failures__thread__number=number, failures__position=0)


def thread_ids(*numbers):
    return set(Thread.objects.filter(number__in=numbers).values_list("pk", flat=True))


def layout():
    """All that a reader can tell of groups and types, by thread number."""
    facts = "group", "group__failure_type", "group__given_name", "group__answer"
    facts += "group__failure_type__found_name", "group__failure_type__given_name"
    failures = sorted(Failure.objects.values_list("thread__number", *facts))
    members = sorted(Member.objects.values_list("thread__number", "group", "failure_type"))
    assert members == [row[:3] for row in failures]
    return failures


def text(client, url):
    response = client.get(url)
    assert response.status_code == 200
    return " ".join(unescape(strip_tags(response.content.decode())).split())

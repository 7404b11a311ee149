from django.http import HttpRequest, HttpResponse
from ninja import Body, Router
from ninja.errors import HttpError

from triage.access import searches_too_often
from triage.api.schemas import (
    IssueOut,
    Problem,
    SearchIn,
    SearchOut,
    StoredFailureOut,
    thread_fields,
)
from triage.search import search
from triage.search.answers import find_thread, own_answers

router = Router(tags=["search"])


@router.post(
    "/search", response={200: SearchOut, frozenset({400, 401, 413, 422, 429, 503}): Problem}
)
def search_for_paste(request: HttpRequest, question: Body[SearchIn]) -> HttpResponse:
    """Finds the cause in a paste, and the threads about it. The paste is not stored."""
    if searches_too_often(request):
        raise HttpError(429, "Too many searches. Wait a minute.")
    reply = reply_to(question, sees_private=request.user.is_authenticated)
    return HttpResponse(reply, content_type="application/json")


def reply_to(question: SearchIn, sees_private: bool) -> str:
    outcome = search(
        question.text,
        limit=question.limit,
        filters=question.filters(),
        failure=question.failure,
        sees_private=sees_private,
    )
    return SearchOut.of(outcome).model_dump_json()


@router.get(
    "/issues/{owner}/{name}/{number}",
    response={200: IssueOut, frozenset({401, 404, 422}): Problem},
)
def get_issue(request: HttpRequest, owner: str, name: str, number: int) -> IssueOut:
    """A thread's own answer and its failures."""
    thread = find_thread(f"{owner}/{name}", number, request.user.is_authenticated)
    if thread is None:
        raise HttpError(404, "This thread is not imported.")
    return IssueOut(
        **thread_fields(thread),
        answer=own_answers([thread]).get((thread.pk, 0)),
        failures=[StoredFailureOut.stored(row) for row in thread.failures.select_related("group")],
    )

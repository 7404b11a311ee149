from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from triage.failures import MAX_PASTE_BYTES
from triage.rendering import first_code_block
from triage.search import PasteTooLarge
from triage.search.answers import visible_threads
from triage.search.threads import readiness, sample_threads, visible_repositories

PASTE_LIMIT = {"bytes": MAX_PASTE_BYTES, "refusal": str(PasteTooLarge())}


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return paste_page(request)


def paste_page(
    request: HttpRequest, refusal: str = "", text: str = "", status: int = 200
) -> HttpResponse:
    """After a refusal, the paste is back in its box for another try."""
    sees_private = request.user.is_authenticated
    logs = ((thread, first_code_block(thread.body or "")) for thread in sample_threads())
    context = {
        "refusal": refusal,
        "text": text,
        "limit": PASTE_LIMIT,
        "readiness": readiness(),
        "thread_count": visible_threads(sees_private).count(),
        "repository_count": visible_repositories(sees_private).count(),
        "samples": [(thread, log) for thread, log in logs if log],
    }
    return render(request, "searching/home.html", context, status=status)

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from triage.access import staff_required
from triage.search.managing import voted_threads

THREADS_PER_PAGE = 50


@staff_required
@require_safe
def vote_counts(request: HttpRequest) -> HttpResponse:
    order = "helped" if request.GET.get("order") == "helped" else "wrong"
    threads = voted_threads().order_by(f"-{order}", "-pk")
    page = Paginator(threads, THREADS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "managing/feedback.html", {"page": page, "order": order})

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI

from triage.api import search
from triage.api.docs import OfflineDocs
from triage.search import NotReady, PasteTooLarge

api = NinjaAPI(
    title="tracekb",
    version="1",
    description="Send a token from `tracekb token` as `Authorization: Bearer`. "
    "Reading needs none while the instance is on loopback or public.",
    urls_namespace="api",
    docs=OfflineDocs(),
)
api.add_router("", search.router)


@api.exception_handler(PasteTooLarge)
@api.exception_handler(RequestDataTooBig)
def too_large(request: HttpRequest, error: Exception) -> HttpResponse:
    return api.create_response(request, {"detail": str(PasteTooLarge())}, status=413)


@api.exception_handler(NotReady)
def not_ready(request: HttpRequest, error: Exception) -> HttpResponse:
    return api.create_response(request, {"detail": str(error)}, status=503)

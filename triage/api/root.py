from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from ninja import NinjaAPI

from triage.api import managing, search
from triage.api.docs import OfflineDocs
from triage.jobs.queue import Refused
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
api.add_router("/manage", managing.router)


@api.exception_handler(PasteTooLarge)
@api.exception_handler(RequestDataTooBig)
def too_large(request: HttpRequest, error: Exception) -> HttpResponse:
    return api.create_response(request, {"detail": str(PasteTooLarge())}, status=413)


@api.exception_handler(NotReady)
def not_ready(request: HttpRequest, error: Exception) -> HttpResponse:
    return api.create_response(request, {"detail": str(error)}, status=503)


@api.exception_handler(Refused)
def refused(request: HttpRequest, error: Exception) -> HttpResponse:
    return api.create_response(request, {"detail": str(error)}, status=409)


@api.exception_handler(MultiPartParserError)
@api.exception_handler(TooManyFilesSent)
def bad_upload(request: HttpRequest, error: Exception) -> HttpResponse:
    most = settings.DATA_UPLOAD_MAX_NUMBER_FILES
    detail = f"Send up to {most} files as multipart/form-data, or more in one archive."
    return api.create_response(request, {"detail": detail}, status=400)

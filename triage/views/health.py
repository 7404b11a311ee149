from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, JsonResponse

from triage.indexes.live import live
from triage.models import Base


@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    """200 once search works."""
    try:
        Base.objects.exists()
    except Error:
        return JsonResponse({"status": "no database"}, status=503)
    if not live.is_ready:
        return JsonResponse({"status": "starting"}, status=503)
    return JsonResponse({"status": "ok"})

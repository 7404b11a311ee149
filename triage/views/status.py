import socket

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from triage.access import staff_required
from triage.diagnosis import Loaded, diagnose
from triage.indexes.live import live


@staff_required
@require_safe
def status(request: HttpRequest) -> HttpResponse:
    findings = diagnose(_loaded())
    context = {
        "findings": findings,
        "problems": sum(bool(finding.advice) for finding in findings),
        "host": socket.gethostname(),
    }
    return render(request, "managing/status.html", context)


def _loaded() -> Loaded:
    if vectors := live.vectors:
        return Loaded(vectors[0].space.model, vectors[1].device)
    return Loaded("", error=live.model_error)

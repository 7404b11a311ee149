from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase


class OfflineDocs(DocsBase):
    """Swagger UI from django-ninja's own files. Its own page would load them from a CDN."""

    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        options = {"url": self.get_openapi_url(api, kwargs), "validatorUrl": None}
        return render(request, "api_docs.html", {"options": options})

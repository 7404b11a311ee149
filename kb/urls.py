from django.urls import include, path

from triage import admin
from triage.api.root import api
from triage.views.health import healthz
from triage.views.status import status

urlpatterns = [
    path("healthz", healthz),
    path("manage/status", status, name="status"),
    path("api/", api.urls),
    path("admin/", admin.site.urls),
    path("", include("triage.views.searching.urls")),
    path("", include("triage.views.browsing.urls")),
    path("", include("triage.views.managing.urls")),
]

from django.urls import path

from triage.views.browsing import curating, pages, worklist

urlpatterns = [
    path("types", pages.overview, name="overview"),
    path("types/<slug:pk>", pages.type_page, name="failure_type"),
    path("types/<slug:pk>/change", curating.change_type, name="change_type"),
    path("groups/<slug:pk>", pages.group_page, name="group"),
    path("groups/<slug:pk>/change", curating.change_group, name="change_group"),
    path("changes", curating.changes, name="changes"),
    path("changes/<uuid:pk>/undo", curating.undo, name="undo"),
    path("worklist", worklist.page, name="worklist"),
    path("worklist/<slug:name>", worklist.page, name="worklist"),
    path("worklist/<slug:name>.csv", worklist.as_csv, name="worklist_csv"),
]

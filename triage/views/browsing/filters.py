"""The filters that all browse pages share. They live in the address."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.core.paginator import Page, Paginator
from django.http import HttpRequest

from triage.search.browsing.scope import Scope


class FilterForm(forms.Form):
    """A bad value is reported, and the page shown without it."""

    repository = forms.CharField(
        required=False,
        max_length=255,
        widget=forms.TextInput({"list": "repositories", "placeholder": "owner/name"}),
    )
    package = forms.CharField(
        required=False, max_length=100, widget=forms.TextInput({"list": "packages"})
    )
    since = forms.DateField(required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(required=False, widget=forms.DateInput({"type": "date"}))

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.GET)
        self.is_valid()
        chosen = {name: value for name, value in self.cleaned_data.items() if value}
        self.scope = Scope(request.user.is_authenticated, **chosen)
        self.query = f"?{urlencode(chosen)}" if chosen else ""


def page_of(request: HttpRequest, rows: Any, size: int) -> "Page[Any]":
    return Paginator(rows, size).get_page(request.GET.get("page"))

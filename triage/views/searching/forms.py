from typing import Any

import chardet
from django import forms

from triage.dumps.values import storable
from triage.failures import MAX_PASTE_BYTES
from triage.search import Filters, PasteTooLarge

FILTERS = ("repository", "label", "state", "has_answer", "since", "until")
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


class SearchForm(forms.Form):
    """A paste with its options. An option with a bad value is reported, and searched without."""

    failure = forms.IntegerField(required=False, min_value=0, max_value=999)
    repository = forms.CharField(required=False, max_length=255)
    label = forms.CharField(required=False, max_length=255)
    state = forms.ChoiceField(required=False, choices=[("open", "open"), ("closed", "closed")])
    has_answer = forms.BooleanField(required=False)
    since = forms.DateField(required=False, label="Opened since")
    until = forms.DateField(required=False, label="Opened until")

    def paste(self) -> str:
        """The file if one was sent, else the box. A field would refuse the NULs that logs hold."""
        text = self.data.get("text", "")
        if log := self.files.get("log"):
            data = log.read(MAX_PASTE_BYTES + 1)
            if len(data) > MAX_PASTE_BYTES:
                raise PasteTooLarge
            found = chardet.detect(data, include_encodings=_ENCODINGS)
            text = data.decode(found["encoding"] or "utf-8", "replace")
        text = storable(text).replace("\r\n", "\n")
        if len(text.encode()) > MAX_PASTE_BYTES:
            raise PasteTooLarge
        return text

    def options(self) -> dict[str, Any]:
        """Those that are set and valid."""
        self.is_valid()
        dropped = FILTERS if "clear_filters" in self.data else ()
        return {k: value for k, value in self.cleaned_data.items() if value and k not in dropped}

    def filters(self) -> Filters:
        options = self.options()
        return Filters(
            repositories=[options["repository"]] if "repository" in options else (),
            labels=[options["label"]] if "label" in options else (),
            state=options.get("state"),
            has_answer=options.get("has_answer"),
            since=options.get("since"),
            until=options.get("until"),
        )


class VoteForm(forms.Form):
    """The button that was pressed carries the thread's id."""

    helped = forms.IntegerField(required=False)
    wrong = forms.IntegerField(required=False)

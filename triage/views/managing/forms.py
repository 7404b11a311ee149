from django import forms

from triage.jobs.queue import Refused
from triage.jobs.syncing import repository_name
from triage.pipeline.repositories import MAX_MAINTAINER_CHARACTERS


class RepositoryField(forms.CharField):
    def __init__(self, *, required: bool, label: str, help_text: str) -> None:
        looks = {"placeholder": "owner/name", "spellcheck": "false", "autocapitalize": "none"}
        widget = forms.TextInput(looks)
        super().__init__(
            max_length=500, required=required, label=label, help_text=help_text, widget=widget
        )

    def clean(self, value: str | None) -> str | None:
        text = super().clean(value)
        try:
            return repository_name(text) if text else None
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None


class UploadForm(forms.Form):
    repository = RepositoryField(
        required=False, label="Repository (optional)", help_text="Only for dumps that name none."
    )

    def clean(self) -> None:
        if "files" not in self.files:
            raise forms.ValidationError("Choose at least one file.")


class SyncForm(forms.Form):
    repository = RepositoryField(
        required=True, label="Repository", help_text="Its name, or its address on GitHub."
    )


class RepositoryForm(forms.Form):
    is_private = forms.BooleanField(
        required=False, show_hidden_initial=True, label="Private: only signed-in users see it"
    )
    maintainers = forms.CharField(
        required=False,
        max_length=MAX_MAINTAINER_CHARACTERS,
        widget=forms.Textarea({"rows": 5, "spellcheck": "false"}),
        help_text="GitHub logins, one a line. Their comments count as a maintainer's, "
        "beside those of owners, members and collaborators.",
    )

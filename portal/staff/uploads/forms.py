"""The forms that start an upload or a capture."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from asr.model_selection import UNDETERMINED_LANGUAGE
from ingest.description.metadata import MAX_NAME_LENGTH
from ingest.uploads.receiving import DeclaredFile
from portal.pages.labels import LANGUAGE_NAMES, format_language


class OptionsForm(forms.Form):
    """Each field is one of ingest.pipeline.IngestOptions."""

    language = forms.CharField(label=_("Spoken language"), required=False, widget=forms.Select)
    collection = forms.CharField(label=_("Collection"), required=False, max_length=MAX_NAME_LENGTH)
    publish = forms.BooleanField(label=_("Make the recordings public at once"), required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = [(code, format_language(code)) for code in LANGUAGE_NAMES if code != UNDETERMINED_LANGUAGE]
        self.fields["language"].widget.choices = [("", _("Detected in each recording")), *choices]

    def get_options(self) -> dict[str, Any]:
        return {name: value for name in OptionsForm.base_fields if (value := self.cleaned_data[name])}


class UploadForm(OptionsForm):
    declared_files = forms.JSONField(widget=forms.HiddenInput)

    def clean_declared_files(self) -> list[DeclaredFile]:
        try:
            entries = self.cleaned_data["declared_files"]
            return [DeclaredFile(str(e["name"]), int(e["size"]), int(e.get("modified", 0))) for e in entries]
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
            raise forms.ValidationError("declared_files must list objects with a name and a size") from None


class CaptureForm(OptionsForm):
    name = forms.CharField(label=_("Identifier or title"), max_length=100)
    side = forms.ChoiceField(label=_("Side"), required=False, choices=[("", "—"), ("A", "A"), ("B", "B")])
    sample_rate = forms.IntegerField(widget=forms.HiddenInput)
    channel_count = forms.IntegerField(widget=forms.HiddenInput)

    def get_file_stem(self) -> str:
        name, side = self.cleaned_data["name"], self.cleaned_data["side"]
        return f"{name} side {side}" if side else name

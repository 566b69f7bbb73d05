"""The form for every descriptive field of a recording."""

import hashlib
import json
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from ingest.description.metadata import FIELD_NAMES, Metadata, Person, clean_value
from ingest.description.roles import ROLE_LABELS, format_role
from ingest.errors import DateError, MetadataError
from portal.pages.labels import LANGUAGE_NAMES, format_language
from portal.staff.audit_display import format_value
from portal.staff.labels import FIELD_LABELS
from portal.staff.recordings.rows_field import RowsField

DATE_ERROR = _("This date is unclear. Write it like 1978-03-04, 4 March 1978, 1978, about 1978 or 1970s.")
LANGUAGE_COLUMN = {"label": _("Language"), "list": "languages"}


class MetadataForm(forms.Form):
    """Stores only the fields that the user changed, and refuses those that a colleague changed meanwhile."""

    title = forms.CharField()
    identifier = forms.CharField(required=False, help_text=_("Your own shelf mark or accession number."))
    date = forms.CharField(
        required=False, help_text=_("Such as 1978-03-04, March 1978, about 1978 or 1970s.")
    )
    collection = forms.CharField(
        required=False, widget=forms.TextInput({"list": "collection-names", "autocomplete": "off"})
    )
    language = forms.CharField(
        widget=forms.Select,
        help_text=_("Changing it transcribes the audio again. If undetermined, it is detected."),
    )
    description = forms.CharField(required=False, widget=forms.Textarea({"rows": 3}))
    people = RowsField({"label": _("Name"), "list": "person-names"}, {"label": _("Role"), "list": "roles"})
    series = RowsField({"label": _("Series"), "list": "series-names"})
    subjects = RowsField({"label": _("Subject"), "list": "subject-names"})
    genres = RowsField({"label": _("Genre"), "list": "genre-names"})
    places = RowsField({"label": _("Place"), "list": "place-names"})
    other_languages = RowsField(LANGUAGE_COLUMN)
    source_carrier = forms.CharField(required=False, help_text=_("Such as cassette or open-reel tape."))
    other_titles = RowsField(LANGUAGE_COLUMN, {"label": _("Title")}, is_mapping=True)
    rights = forms.CharField(required=False, widget=forms.Textarea({"rows": 2}))
    extra_fields = RowsField(
        {"label": _("Field")}, {"label": _("Value"), "is_multiline": True}, is_mapping=True
    )
    # A checksum per field of the metadata that the page showed.
    checksums = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, stored: Metadata) -> None:
        self.stored_values = stored.get_stated_values()
        self.stored_checksums = [_compute_checksum(getattr(stored, name)) for name in FIELD_NAMES]
        initial = self.stored_values | {
            "people": [(name, format_role(role)) for name, role in stored.people or ()],
            "checksums": " ".join(self.stored_checksums),
        }
        super().__init__(data and data.copy(), initial=initial)
        for name, label in FIELD_LABELS.items():
            self.fields[name].label = label
        codes = dict.fromkeys([*LANGUAGE_NAMES, *(stored.other_languages or ()), stored.language or ""])
        self.fields["language"].widget.choices = [(code, format_language(code)) for code in codes if code]

    def clean_people(self) -> tuple[Person, ...]:
        roles_by_label = {str(label): role for role, label in ROLE_LABELS.items()}
        return tuple(
            Person(name, roles_by_label.get(role, role)) for name, role in self.cleaned_data["people"]
        )

    def clean(self) -> dict[str, Any]:
        """Return the changed fields only."""
        shown_checksums = dict(zip(FIELD_NAMES, self.cleaned_data.get("checksums", "").split(), strict=False))
        changed_values = {}
        for name, stored_checksum in zip(FIELD_NAMES, self.stored_checksums, strict=True):
            value = self._clean_value(name)
            shown_checksum = shown_checksums.get(name, stored_checksum)
            if name in self.errors or _compute_checksum(value) in (shown_checksum, stored_checksum):
                continue
            changed_values[name] = value
            if shown_checksum != stored_checksum:
                message = _("Someone has just changed this to “%(value)s”. Save again to replace it.")
                self.add_error(name, message % {"value": format_value(name, self.stored_values[name])})
                shown_checksums[name] = stored_checksum
        self.data["checksums"] = " ".join(shown_checksums.values())  # type: ignore[index]
        return changed_values

    def _clean_value(self, name: str) -> Any:
        try:
            return None if name in self.errors else clean_value(name, self.cleaned_data[name])
        except MetadataError as error:
            self.add_error(name, describe_metadata_error(error))
            return None


def describe_metadata_error(error: MetadataError) -> str:
    return str(DATE_ERROR if isinstance(error, DateError) else error)


def _compute_checksum(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]

"""The forms that take a catalog file and map its columns."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from asr.tables import Table
from ingest.description.roles import ROLE_LABELS, format_role
from ingest.description.written_dates import DayOrder
from ingest.formats.catalog.columns import guess_targets
from ingest.formats.catalog.reading import MAX_CATALOG_BYTES
from portal.pages.labels import format_language

TITLE_LANGUAGES = ("so", "aa", "ar", "fr", "en")
EXAMPLE_COUNT = 2
TARGET_LABELS = {
    "extra": _("Keep as an extra field"),
    "ignore": _("Do not import"),
    "identifier": _("Identifier"),
    "title": _("Title"),
    "description": _("Description"),
    "date": _("Date"),
    "month": _("Month"),
    "day": _("Day"),
    "language": _("Language"),
    "other_languages": _("Other languages"),
    "collection": _("Collection"),
    "series": _("Series"),
    "people": _("People"),
    "role": _("Role of the people in the previous column"),
    "genres": _("Genre"),
    "subjects": _("Subjects"),
    "places": _("Places"),
    "rights": _("Rights"),
    "source_carrier": _("Source carrier"),
    "files": _("File names"),
    "access": _("Access"),
    "restriction": _("Restricted (yes or no)"),
    "embargo": _("Embargo end date"),
    "public_id": _("Raadi ID"),
}


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("Catalog file"),
        help_text=_("An Excel workbook, CSV or PBCore XML. Nothing changes until you have seen a preview."),
        widget=forms.FileInput(attrs={"accept": ".xlsx,.csv,.tsv,.txt,.xml"}),
    )

    def clean_file(self) -> UploadedFile:
        if self.cleaned_data["file"].size > MAX_CATALOG_BYTES:
            message = _("The file is larger than %(size)s MB.")
            raise forms.ValidationError(message, params={"size": MAX_CATALOG_BYTES // 10**6})
        return self.cleaned_data["file"]


class MappingForm(forms.Form):
    """Always bound: without `data` it holds the guessed mapping."""

    day_order = forms.TypedChoiceField(
        label=_("Dates such as 03/04/1978"),
        choices=[
            ("", _("Follow the column's other dates")),
            (DayOrder.DAY_FIRST.value, _("Day first (3 April)")),
            (DayOrder.MONTH_FIRST.value, _("Month first (4 March)")),
        ],
        coerce=DayOrder,
        empty_value=None,
        required=False,
    )
    publish = forms.BooleanField(
        label=_("Publish the records, except those that the catalog or a librarian restricts"), required=False
    )

    def __init__(self, table: Table, data: Any = None) -> None:
        self.table = table
        guesses = {f"column_{index}": target for index, target in enumerate(guess_targets(table))}
        super().__init__(guesses if data is None else data)
        self.column_names = list(guesses)
        choices = _list_choices(set(guesses.values()))
        for number, (name, header) in enumerate(zip(guesses, table.header.cells, strict=True), 1):
            label = header or _("Column %(number)s") % {"number": number}
            self.fields[name] = forms.ChoiceField(label=label, choices=choices)

    def get_targets(self) -> list[str]:
        return [self.cleaned_data[name] for name in self.column_names]

    def list_columns(self) -> Iterator[tuple[forms.BoundField, list[str]]]:
        """Pair each column's field with its first values."""
        for index, name in enumerate(self.column_names):
            cells = (cell for row in self.table.rows for cell in row.cells[index : index + 1] if cell)
            yield self[name], list(dict.fromkeys(islice(cells, EXAMPLE_COUNT)))


def _list_choices(guessed_targets: set[str]) -> list[Any]:
    def list_qualifiers(prefix: str) -> list[str]:
        return sorted(target.removeprefix(prefix) for target in guessed_targets if target.startswith(prefix))

    languages = dict.fromkeys([*TITLE_LANGUAGES, *list_qualifiers("title:")])
    roles = dict.fromkeys([*ROLE_LABELS, *list_qualifiers("people:")])
    title_label = _("Title (%(language)s)")
    return [
        *TARGET_LABELS.items(),
        (
            _("Titles in other languages"),
            [(f"title:{code}", title_label % {"language": format_language(code)}) for code in languages],
        ),
        (_("People by role"), [(f"people:{role}", format_role(role)) for role in roles]),
    ]

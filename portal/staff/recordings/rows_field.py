"""A form field for a list of values, or of pairs, to which the user can add rows."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _


class RowsWidget(forms.Widget):
    """Each column is a dict with a `label`, and optionally a datalist's id as `list` or `is_multiline`."""

    use_fieldset = True

    def __init__(self, *columns: dict[str, Any]) -> None:
        super().__init__()
        self.columns = columns

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[tuple[str, ...]]:
        rows = zip(*(data.getlist(f"{name}-{index}") for index in range(len(self.columns))), strict=False)
        return [row for row in rows if any(cell.strip() for cell in row)]

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        if isinstance(value, Mapping):
            value = value.items()
        rows = [(item,) if isinstance(item, str) else item for item in value or ()]
        blank_row = ("",) * len(self.columns)
        cells = [list(zip(self.columns, row, strict=True)) for row in rows or [blank_row]]
        return mark_safe(render_to_string("staff/parts/rows.html", {"name": name, "rows": cells}))


class RowsField(forms.Field):
    def __init__(self, *columns: dict[str, Any], is_mapping: bool = False) -> None:
        super().__init__(required=False, widget=RowsWidget(*columns))
        self.is_mapping = is_mapping

    def to_python(self, value: Any) -> Any:
        if not self.is_mapping:
            return tuple(row[0] if len(row) == 1 else row for row in value)
        mapping = {key.strip(): text for key, text in value}
        if len(mapping) < len(value):
            raise forms.ValidationError(_("Two rows have the same name."))
        return mapping

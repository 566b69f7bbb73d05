"""The fields of a recording's catalog record, as a page lists them."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from ingest.description.metadata import Metadata
from ingest.description.roles import format_role
from portal.pages.browse import get_browse_url
from portal.pages.labels import format_language


class Value(NamedTuple):
    text: str
    url: str = ""
    note: str = ""


class Field(NamedTuple):
    label: str
    values: list[Value]


def list_fields(metadata: Metadata) -> list[Field]:
    """Omit empty fields, and those that the page's heading shows."""

    def build_links(category: str, names: tuple[str, ...] | None) -> list[Value]:
        return [Value(name, get_browse_url(category, name)) for name in names or ()]

    titles = (metadata.other_titles or {}).items()
    people = metadata.people or ()
    fields = {
        _("Other titles"): [Value(title, note=format_language(code)) for code, title in titles],
        _("Series"): build_links("series", metadata.series),
        _("People"): [
            Value(name, get_browse_url("person", name), format_role(role)) for name, role in people
        ],
        _("Genres"): build_links("genre", metadata.genres),
        _("Subjects"): build_links("subject", metadata.subjects),
        _("Places"): build_links("place", metadata.places),
        _("Other languages"): [Value(format_language(code)) for code in metadata.other_languages or ()],
        _("Original carrier"): [Value(metadata.source_carrier or "")],
        _("Shelf mark"): [Value(metadata.identifier or "")],
        _("Rights"): [Value(metadata.rights or _("Not stated. Ask the archive before you reuse it."))],
    }
    return [Field(label, values) for label, values in fields.items() if values and values[0].text]

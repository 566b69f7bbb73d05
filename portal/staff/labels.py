"""The translated names of metadata fields and kinds of heading."""

from typing import Any

from django.utils.translation import gettext_lazy as _

FIELD_LABELS: dict[str, Any] = {
    "title": _("Title"),
    "identifier": _("Identifier"),
    "other_titles": _("Titles in other languages"),
    "description": _("Description"),
    "collection": _("Collection"),
    "series": _("Series"),
    "people": _("People"),
    "genres": _("Genres"),
    "subjects": _("Subjects"),
    "places": _("Places"),
    "language": _("Language"),
    "other_languages": _("Other languages"),
    "date": _("Date"),
    "rights": _("Rights"),
    "source_carrier": _("Source carrier"),
    "extra_fields": _("Other fields"),
}
HEADING_LABELS: dict[str, Any] = {
    "collection": _("Collections"),
    "series": _("Series"),
    "person": _("People"),
    "subject": _("Subjects"),
    "genre": _("Genres"),
    "place": _("Places"),
}

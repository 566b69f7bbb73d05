"""Builds the links that narrow, widen, sort and page a search."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from portal.pages.labels import format_language, format_transcript_status
from search.request import SortOrder
from search.results import FacetCount

# Parameter name: heading, and the function that labels a value.
FACETS: dict[str, tuple[str, Callable[[str], str]]] = {
    "collection": (gettext_noop("Collection"), str),
    "language": (gettext_noop("Language"), format_language),
    "series": (gettext_noop("Series"), str),
    "genre": (gettext_noop("Genre"), str),
    "person": (gettext_noop("Person"), str),
    "subject": (gettext_noop("Subject"), str),
    "place": (gettext_noop("Place"), str),
    "speaker": (gettext_noop("Speaker"), str),
    "transcript_status": (gettext_noop("Transcript"), format_transcript_status),
}
VISIBLE_VALUE_COUNT = 5
MAX_VALUE_COUNT = 25


@dataclass(frozen=True, slots=True)
class Link:
    label: str
    url: str
    is_selected: bool = False
    count: int | None = None


@dataclass(frozen=True, slots=True)
class Facet:
    heading: str
    links: list[Link]
    further_links: list[Link]  # Behind a disclosure.


def build_url(parameters: QueryDict, **changes: Sequence[str]) -> str:
    """Return the query string with `changes` applied. Any change returns to the first page."""
    changed_parameters = parameters.copy()
    for name, values in {"page": (), **changes}.items():
        changed_parameters.setlist(name, list(values))
    return f"?{changed_parameters.urlencode()}"


def build_facets(parameters: QueryDict, counts: dict[str, list[FacetCount]]) -> list[Facet]:
    facets = []
    for name, (heading, format_value) in FACETS.items():
        selected_values = parameters.getlist(name)
        links = [
            Link(format_value(value), _toggle_value(parameters, name, value), value in selected_values, count)
            for index, (value, count) in enumerate(counts.get(name, []))
            if index < MAX_VALUE_COUNT or value in selected_values
        ]
        if links:
            links.sort(key=lambda link: not link.is_selected)
            facets.append(Facet(_(heading), links[:VISIBLE_VALUE_COUNT], links[VISIBLE_VALUE_COUNT:]))
    return facets


def build_active_filters(parameters: QueryDict) -> list[Link]:
    """Return a link that removes each filter in use, including those that leave no result."""
    links = [
        Link(format_value(value), _toggle_value(parameters, name, value))
        for name, (_heading, format_value) in FACETS.items()
        for value in dict.fromkeys(parameters.getlist(name))
        if value
    ]
    dates = dict.fromkeys(parameters.get(name) or "…" for name in ("date_from", "date_to"))
    if list(dates) != ["…"]:
        links.append(Link(" – ".join(dates), build_url(parameters, date_from=[], date_to=[])))
    if parameters.get("recording"):
        links.append(Link(_("Selected recordings"), build_url(parameters, recording=[])))
    if parameters.get("min_confidence"):
        links.append(Link(_("Adjusted certainty"), build_url(parameters, min_confidence=[])))
    return links


def build_sort_links(parameters: QueryDict, current_order: SortOrder) -> list[Link]:
    labels = {
        SortOrder.RELEVANCE: _("Best match"),
        SortOrder.NEWEST: _("Newest"),
        SortOrder.OLDEST: _("Oldest"),
    }
    return [
        Link(label, build_url(parameters, sort=[order.value]), order == current_order)
        for order, label in labels.items()
    ]


def _toggle_value(parameters: QueryDict, name: str, value: str) -> str:
    values = parameters.getlist(name)
    toggled_values = [other for other in values if other != value] if value in values else [*values, value]
    return build_url(parameters, **{name: toggled_values})

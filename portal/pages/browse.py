"""Pages that list the archive by collection, series, person, genre, subject, place and year."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django.views.decorators.http import require_safe

from ingest.models import Collection
from ingest.retrieval.browsing import CATEGORIES, count_recordings_by, select_recordings
from portal.pages.pagination import paginate_items
from portal.viewers import get_viewer

HEADINGS = {
    "collection": _("Collections"),
    "series": pgettext_lazy("plural", "Series"),
    "person": _("People"),
    "genre": _("Genres"),
    "subject": _("Subjects"),
    "place": _("Places"),
    "year": _("Years"),
}
OVERVIEW_NAME_COUNT = 6
NAMES_PER_PAGE = 120
RECORDINGS_PER_PAGE = 20


def get_browse_url(category: str, name: object) -> str:
    """The name is a parameter because it may contain slashes, and unlike a row id it survives a restore."""
    return reverse("browse_category", args=[category], query={"name": str(name)})


@require_safe
def show_overview(request: HttpRequest) -> HttpResponse:
    viewer = get_viewer(request)
    sections = []
    for category in CATEGORIES:
        rows = count_recordings_by(category, viewer).order_by("-recording_count", "name")
        if top_rows := list(rows[:OVERVIEW_NAME_COUNT]):
            sections.append((category, HEADINGS[category], top_rows))
    return render(request, "pages/browse.html", {"sections": sections})


@require_safe
def show_category(request: HttpRequest, category: str) -> HttpResponse:
    name, name_part = request.GET.get("name", ""), request.GET.get("find", "").strip()
    # PostgreSQL rejects NUL in a string.
    if category not in CATEGORIES or "\0" in name + name_part:
        raise Http404
    context: dict[str, Any] = {"category": category, "heading": HEADINGS[category], "headings": HEADINGS}
    if name:
        return _show_recordings(request, category, name, context)
    rows = count_recordings_by(category, get_viewer(request), name_part[:255])
    context |= paginate_items(rows, NAMES_PER_PAGE, request.GET.get("page")) | {"name_part": name_part}
    return render(request, "pages/browse_names.html", context)


def _show_recordings(request: HttpRequest, category: str, name: str, context: dict[str, Any]) -> HttpResponse:
    recordings = select_recordings(category, name, get_viewer(request)).select_related("collection")
    context |= paginate_items(recordings, RECORDINGS_PER_PAGE, request.GET.get("page")) | {"name": name}
    if not context["page"].paginator.count:
        raise Http404
    if category == "collection":
        context["description"] = Collection.objects.get(name=name).description
    filter_names = ("date_from", "date_to") if category == "year" else (category,)
    context["search_filters"] = [(filter_name, name) for filter_name in filter_names]
    return render(request, "pages/browse_recordings.html", context)

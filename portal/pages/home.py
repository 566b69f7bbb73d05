"""The home page."""

from django.conf import settings
from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from ingest.access import VISITOR, get_visible_recordings

RECENT_RECORDING_COUNT = 6
MAX_COLLECTION_COUNT = 12


@require_safe
def show_home(request: HttpRequest) -> HttpResponse:
    if "q" in request.GET:
        return redirect(reverse("search", query=request.GET))
    recordings = get_visible_recordings(VISITOR)
    totals = {"recording_count": Count("pk"), "total_duration": Sum("duration")}
    languages = list(recordings.values("language").annotate(**totals).order_by("-total_duration"))
    collections = recordings.exclude(collection=None).values("collection__name").annotate(**totals)
    recent_recordings = recordings.select_related("collection").prefetch_related("jobs").order_by("-pk")
    context = {
        "example_queries": settings.EXAMPLE_QUERIES,
        "recording_count": sum(language["recording_count"] for language in languages),
        "languages": languages,
        "collections": collections.order_by("-recording_count", "collection__name")[:MAX_COLLECTION_COUNT],
        "recent_recordings": recent_recordings[:RECENT_RECORDING_COUNT],
    }
    return render(request, "pages/home.html", context)

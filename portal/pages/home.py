"""The home page and the about page."""

from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from ingest.access import get_playable_recordings, get_visible_recordings
from ingest.administration.site_settings import load_site_settings
from ingest.models import TranscriptStatus
from ingest.retrieval.example_queries import list_example_queries
from portal.pages.browse import HEADINGS
from portal.pages.site import build_absolute_url
from portal.viewers import get_viewer

RECENT_RECORDING_COUNT = 6
MAX_COLLECTION_COUNT = 6
SEARCHABLE_STATUSES = (TranscriptStatus.MACHINE, TranscriptStatus.IMPORTED, TranscriptStatus.REVIEWED)


@require_safe
def show_home(request: HttpRequest) -> HttpResponse:
    if "q" in request.GET:
        return redirect(reverse("search", query=request.GET))
    viewer = get_viewer(request)
    recordings = get_visible_recordings(viewer)
    searchable = get_playable_recordings(viewer).filter(transcript_status__in=SEARCHABLE_STATUSES)
    totals = {"recording_count": Count("pk"), "total_duration": Sum("duration")}
    collections = recordings.exclude(collection=None).values("collection__name", "collection__description")
    # A catalog import must not push everything audible off the page.
    digitized = recordings.filter(duration__gt=0)
    recent_recordings = (digitized if digitized.exists() else recordings).select_related("collection")
    context = {
        "example_queries": list_example_queries(load_site_settings()),
        "recording_count": recordings.count(),
        "languages": list(searchable.values("language").annotate(**totals).order_by("-total_duration")),
        "collections": collections.annotate(**totals).order_by("-recording_count", "collection__name")[
            :MAX_COLLECTION_COUNT
        ],
        "recent_recordings": recent_recordings.prefetch_related("jobs").order_by("-pk")[
            :RECENT_RECORDING_COUNT
        ],
        "headings": HEADINGS,
        "page_url": build_absolute_url(request, reverse("home")),
    }
    return render(request, "pages/home.html", context)


@require_safe
def show_about(request: HttpRequest) -> HttpResponse:
    return render(request, "pages/about.html")

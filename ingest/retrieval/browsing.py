"""Groups the visible recordings by collection, term or year. It reads the database, not the index."""

from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import ExtractYear, Lower

from ingest.access import OPERATOR, Viewer, get_visible_recordings
from ingest.description.headings import COLLECTION_KIND, get_headings
from ingest.models import Recording, RecordingTerm, TermKind

CATEGORIES = ("collection", *TermKind.values, "year")
# With fewer visible recordings, collecting their headings is faster than testing every heading.
MAX_LISTED_ID_COUNT = 3000


def count_recordings_by(category: str, viewer: Viewer, name_part: str = "") -> QuerySet[Any, Any]:
    """Return rows of `name` and `recording_count`, in order of name.

    A name that only hidden recordings have is left out. `name_part` filters names other than years.
    """
    recordings = get_visible_recordings(viewer)
    rows: QuerySet[Any, Any]
    if category == "year":
        rows = recordings.exclude(earliest_date=None).values(name=ExtractYear("earliest_date"))
        return rows.annotate(recording_count=Count("pk")).order_by("name")
    if category == "collection":
        recordings = recordings.filter(collection__name__icontains=name_part)
        rows = recordings.values(name=F("collection__name"))
        count = Count("pk")
    else:
        links = RecordingTerm.objects.filter(term__kind=category, recording__in=recordings)
        rows = links.filter(term__name__icontains=name_part).values(name=F("term__name"))
        count = Count("recording_id", distinct=True)  # A person may have two roles in one recording.
    return rows.annotate(recording_count=count).order_by(Lower("name"), "name")


def select_recordings(category: str, name: str, viewer: Viewer) -> QuerySet[Recording]:
    """Return the recordings that `count_recordings_by` counts under `name`, oldest first."""
    recordings = get_visible_recordings(viewer).order_by(F("earliest_date").asc(nulls_last=True), "pk")
    if category == "year":
        is_year = name.isdecimal() and len(name) <= 4 and int(name) > 0
        return recordings.filter(earliest_date__year=int(name)) if is_year else recordings.none()
    if category == "collection":
        return recordings.filter(collection__name=name)
    links = RecordingTerm.objects.filter(term__kind=category, term__name=name)
    return recordings.filter(pk__in=links.values("recording_id"))


def get_visible_headings(kind: str, viewer: Viewer) -> QuerySet[Any]:
    """Return the collections or terms that a visible recording has. Librarians see unused ones too."""
    lookup = "collection" if kind == COLLECTION_KIND else "term_links__term"
    if viewer != OPERATOR:
        recording_ids = list(
            get_visible_recordings(viewer).values_list("pk", flat=True)[:MAX_LISTED_ID_COUNT]
        )
        if len(recording_ids) < MAX_LISTED_ID_COUNT:
            return get_headings(kind).filter(
                pk__in=Recording.objects.filter(pk__in=recording_ids).values(lookup)
            )
    has_heading = Q(**{lookup: OuterRef("pk")})
    is_visible = Q(Exists(get_visible_recordings(viewer).filter(has_heading)))
    if viewer == OPERATOR:
        is_visible |= ~Q(Exists(Recording.objects.filter(has_heading)))
    return get_headings(kind).filter(is_visible)


def count_collection_recordings(collection_ids: list[int], viewer: Viewer) -> dict[int, int]:
    """Return the number of visible recordings by collection id, for the collections that have any."""
    recordings = get_visible_recordings(viewer).filter(collection__in=collection_ids)
    return dict(recordings.values_list("collection").annotate(Count("pk")))

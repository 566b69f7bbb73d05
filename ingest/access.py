"""The one rule that decides who may see a recording."""

from dataclasses import dataclass

from ingest.models import Access, Recording
from ingest.models.recording import RecordingQuerySet


@dataclass(frozen=True, slots=True)
class Viewer:
    """`access_levels` holds the visible values of Recording.access. Search backends filter by it too."""

    access_levels: tuple[str, ...]


VISITOR = Viewer((Access.PUBLIC.value,))  # Anyone who connects over HTTP.
OPERATOR = Viewer(tuple(Access.values))  # The user of the command line, who can read RAADI_HOME anyway.


def get_visible_recordings(viewer: Viewer) -> RecordingQuerySet:
    """Return the queryset from which every page, count, search result and byte of audio is served."""
    return Recording.objects.filter(access__in=viewer.access_levels)

"""The one rule that decides who may see a recording."""

from dataclasses import dataclass

from django.db.models import Q
from django.utils import timezone

from ingest.models import Access, Recording, Role, User
from ingest.models.recording import RecordingQuerySet


@dataclass(frozen=True, slots=True)
class Viewer:
    """The levels are values of Recording.access. Search backends filter by them too."""

    access_levels: tuple[str, ...]  # Metadata is visible.
    content_levels: tuple[str, ...]  # Audio, transcripts and everything derived from them are visible too.
    granted_ids: tuple[int, ...] = ()  # Recordings whose content is visible if their metadata is.


VISITOR = Viewer((Access.PUBLIC.value, Access.CATALOG_ONLY.value), (Access.PUBLIC.value,))
# A librarian, or the user of the command line, who can read RAADI_HOME anyway.
OPERATOR = Viewer(tuple(Access.values), tuple(Access.values))


def get_visible_recordings(viewer: Viewer) -> RecordingQuerySet:
    """Return the queryset from which every listing, count and metadata field is served."""
    return Recording.objects.filter(_match_levels(viewer.access_levels), deleted_at=None)


def get_playable_recordings(viewer: Viewer) -> RecordingQuerySet:
    """Return the queryset from which every word, chapter, peak and byte of audio is served."""
    has_content_access = _match_levels(viewer.content_levels) | Q(pk__in=viewer.granted_ids)
    return get_visible_recordings(viewer).filter(has_content_access)


def get_correctable_recordings(user: User) -> RecordingQuerySet:
    """Return the recordings whose transcript `user` may correct. A transcriber has only assigned ones."""
    recordings = get_visible_recordings(OPERATOR)
    if user.has_role(Role.LIBRARIAN):
        return recordings
    return recordings.filter(assignees=user) if user.is_active else recordings.none()


def match_ended_embargo() -> Q:
    return Q(access=Access.EMBARGOED, embargo_until__lte=timezone.localdate())


def _match_levels(access_levels: tuple[str, ...]) -> Q:
    """A recording whose embargo has ended is public, even before its row says so."""
    return Q(access__in=access_levels) | match_ended_embargo()

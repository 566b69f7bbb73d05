"""Finds the recording that a URL names. One that the viewer may not see is a 404, like a missing one."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from ingest.access import get_playable_recordings, get_visible_recordings
from ingest.models import Recording
from portal.viewers import get_viewer


def get_visible_recording(request: HttpRequest, public_id: str) -> tuple[Recording, bool]:
    """Return the recording, and whether the viewer may have its content as well as its metadata."""
    viewer = get_viewer(request)
    recordings = get_visible_recordings(viewer).select_related("collection")
    recording = get_object_or_404(recordings, public_id=public_id)
    return recording, get_playable_recordings(viewer).filter(pk=recording.pk).exists()


def get_playable_recording(request: HttpRequest, public_id: str) -> Recording:
    recordings = get_playable_recordings(get_viewer(request)).select_related("collection")
    return get_object_or_404(recordings, public_id=public_id)

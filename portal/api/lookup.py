"""Finds the recording that a staff request names. One that the account may not correct is a 404."""

from django.shortcuts import get_object_or_404

from ingest.access import get_correctable_recordings
from ingest.models import Recording, User


def get_correctable_recording(user: User, public_id: str) -> Recording:
    return get_object_or_404(get_correctable_recordings(user), public_id=public_id)

"""Serves a recording's audio and peaks, unredacted, to those who may correct it."""

from django.db import connection
from django.http import Http404, HttpResponse, HttpResponseBase
from django.views.decorators.http import require_safe

from ingest.access import get_correctable_recordings
from ingest.audio.audio_stream import AudioStream, build_audio_stream
from ingest.audio.peaks import MAX_BUCKET_COUNT, read_peaks
from ingest.errors import ArchiveError
from ingest.formats.word_times import MAX_TIME
from ingest.models import Role
from portal.pages.audio import respond_with_stream
from portal.staff.editor.requests import get_recording, read_number
from portal.staff.permissions import StaffRequest, require_role


@require_role(Role.TRANSCRIBER)
@require_safe
def serve_audio(request: StaffRequest, public_id: str) -> HttpResponseBase:
    start, end = read_number(request.GET, "start"), read_number(request.GET, "end", MAX_TIME)

    def load_stream() -> AudioStream | None:
        recording = get_correctable_recordings(request.user).filter(public_id=public_id).first()
        stream = build_audio_stream(recording, start, end, is_redacted=False) if recording else None
        connection.close()  # A slow listener must not hold a database connection.
        return stream

    return respond_with_stream(request, load_stream)


@require_role(Role.TRANSCRIBER)
@require_safe
def serve_peaks(request: StaffRequest, public_id: str) -> HttpResponse:
    recording = get_recording(request, public_id)
    start, end = read_number(request.GET, "start"), read_number(request.GET, "end", recording.duration)
    count = int(read_number(request.GET, "count", 1000, MAX_BUCKET_COUNT))
    try:
        peaks = read_peaks(recording, start, end, count, is_redacted=False)
    except ArchiveError:
        raise Http404 from None
    return HttpResponse(peaks, "application/octet-stream")

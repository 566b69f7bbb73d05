"""Streams a recording's access copy, or a clip of it, with Range requests."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from functools import partial

from asgiref.sync import sync_to_async
from django.db import connection
from django.http import (
    Http404,
    HttpRequest,
    HttpResponse,
    HttpResponseBadRequest,
    HttpResponseBase,
    StreamingHttpResponse,
)
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from ingest.access import get_playable_recordings
from ingest.administration.usage import record_play
from ingest.audio.audio_stream import CONTENT_TYPE, AudioStream, build_audio_stream
from portal.byte_ranges import parse_range
from portal.cors import allow_anonymous_reads
from portal.log_filters import AbortedResponseError
from portal.pages.lookup import get_playable_recording
from portal.pages.media_fragments import TimeRange, parse_time, parse_time_range
from portal.viewers import get_viewer

CHUNK_SIZE = 128 * 1024
# A player keeps one response open for hours, so the access rule is applied again while it streams.
ACCESS_CHECK_INTERVAL = 1.0
OPENING_RANGES = ("", "bytes=0-", "bytes=0-1")  # Safari sends the last.


@allow_anonymous_reads
@require_safe
def serve_audio(request: HttpRequest, public_id: str) -> HttpResponseBase:
    """With `start`, the file begins at that time, which saves a player the round trips of a seek."""
    start = parse_time(request.GET.get("start", "0"))
    if start is None:
        return HttpResponseBadRequest("start must be a time in seconds", content_type="text/plain")
    if _is_new_play(request):
        record_play(get_playable_recording(request, public_id))
    return respond_with_stream(request, partial(_load_stream, request, public_id, TimeRange(start)))


@require_safe
def download_clip(request: HttpRequest, public_id: str) -> HttpResponseBase:
    recording = get_playable_recording(request, public_id)
    if not recording.allows_download:
        raise Http404
    time_range = parse_time_range(request.GET.get("t", "0"), recording.duration)
    if time_range is None:
        return HttpResponseBadRequest(
            "t must be START,END in seconds within the recording", content_type="text/plain"
        )
    response = respond_with_stream(request, partial(_load_stream, request, public_id, time_range))
    suffix = "" if time_range == TimeRange(0) else f" {time_range.label.replace(':', '.')}"
    file_name = f"{' '.join(recording.title.split())}{suffix}.mp3"
    response["Content-Disposition"] = content_disposition_header(True, file_name) or ""
    return response


def respond_with_stream(
    request: HttpRequest, load_stream: Callable[[], AudioStream | None]
) -> HttpResponseBase:
    """`load_stream` applies the access rule, and is called again while the response lasts."""
    stream = load_stream()
    if stream is None or not stream.frames:
        raise Http404
    try:
        etag = stream.compute_etag()
    except FileNotFoundError:
        raise Http404 from None
    headers = {"Accept-Ranges": "bytes", "ETag": etag, "Content-Type": CONTENT_TYPE}
    unconditional_response = HttpResponse(headers=headers)
    response = get_conditional_response(request, etag, response=unconditional_response)
    if response is not None and response is not unconditional_response:
        return response

    is_current = request.headers.get("If-Range", etag) == etag
    offsets = parse_range(request.headers.get("Range", ""), stream.size) if is_current else None
    if offsets is None:
        offsets, status_code = range(stream.size), 200
    elif offsets:
        headers["Content-Range"] = f"bytes {offsets[0]}-{offsets[-1]}/{stream.size}"
        status_code = 206
    else:
        return HttpResponse(status=416, headers={**headers, "Content-Range": f"bytes */{stream.size}"})
    headers["Content-Length"] = str(len(offsets))
    if request.method == "HEAD":
        return HttpResponse(status=status_code, headers=headers)
    # Under ASGI, Django would read a synchronous iterator into memory whole.
    return StreamingHttpResponse(
        _send_stream(stream, offsets, load_stream), status=status_code, headers=headers
    )


def _is_new_play(request: HttpRequest) -> bool:
    """The portal's player says so with `play`. Any other player begins by reading the start of the file."""
    if request.method != "GET" or request.user.is_authenticated:
        return False
    if "play" in request.GET:
        return request.GET["play"] == "1"
    return request.headers.get("Range", "") in OPENING_RANGES


def _load_stream(request: HttpRequest, public_id: str, time_range: TimeRange) -> AudioStream | None:
    recording = get_playable_recordings(get_viewer(request)).filter(public_id=public_id).first()
    stream = build_audio_stream(recording, *time_range) if recording else None
    connection.close()  # A slow listener must not hold a database connection.
    return stream


async def _send_stream(
    stream: AudioStream, offsets: range, load_stream: Callable[[], AudioStream | None]
) -> AsyncIterator[bytes]:
    check_time = time.monotonic()
    for offset in offsets[::CHUNK_SIZE]:
        if time.monotonic() - check_time >= ACCESS_CHECK_INTERVAL:
            if await sync_to_async(load_stream)() != stream:
                raise AbortedResponseError("the recording was withdrawn or redacted during the response")
            check_time = time.monotonic()
        yield await asyncio.to_thread(stream.read_bytes, offset, min(CHUNK_SIZE, offsets.stop - offset))

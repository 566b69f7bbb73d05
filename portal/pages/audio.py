"""Streams a recording's access copy, with Range requests."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from functools import partial

from asgiref.sync import sync_to_async
from django.db import connection
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_safe

from ingest.access import Viewer, get_playable_recordings
from ingest.audio_stream import CONTENT_TYPE, AudioStream, build_audio_stream
from portal.byte_ranges import parse_range
from portal.log_filters import AbortedResponseError
from portal.viewers import get_viewer

CHUNK_SIZE = 128 * 1024
# A player keeps one response open for hours, so the access rule is applied again while it streams.
ACCESS_CHECK_INTERVAL = 1.0


@require_safe
def serve_audio(request: HttpRequest, public_id: str) -> HttpResponseBase:
    return respond_with_stream(request, partial(_load_stream, get_viewer(request), public_id))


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


def _load_stream(viewer: Viewer, public_id: str) -> AudioStream | None:
    recording = get_playable_recordings(viewer).filter(public_id=public_id).first()
    stream = build_audio_stream(recording) if recording else None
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

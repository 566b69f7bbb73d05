"""Streams a recording's access copy, with Range requests."""

import asyncio
import time
from collections.abc import AsyncIterator
from pathlib import Path

from asgiref.sync import sync_to_async
from django.db import connection
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_safe

from ingest.access import VISITOR, get_visible_recordings
from ingest.access_copy import CONTENT_TYPE
from ingest.storage import get_access_copy_path
from portal.byte_ranges import parse_range
from portal.log_filters import AbortedResponseError

CHUNK_SIZE = 128 * 1024
# A player keeps one response open for hours, so the access rule is applied again while it streams.
ACCESS_CHECK_INTERVAL = 1.0


@require_safe
def serve_audio(request: HttpRequest, public_id: str) -> HttpResponseBase:
    path = _find_visible_audio(public_id)
    if path is None:
        raise Http404
    status = path.stat()
    etag = f'"{status.st_mtime_ns:x}-{status.st_size:x}"'
    headers = {"Accept-Ranges": "bytes", "ETag": etag, "Content-Type": CONTENT_TYPE}
    unconditional_response = HttpResponse(headers=headers)
    response = get_conditional_response(request, etag, response=unconditional_response)
    if response is not None and response is not unconditional_response:
        return response

    is_current = request.headers.get("If-Range", etag) == etag
    offsets = parse_range(request.headers.get("Range", ""), status.st_size) if is_current else None
    if offsets is None:
        offsets, status_code = range(status.st_size), 200
    elif offsets:
        headers["Content-Range"] = f"bytes {offsets[0]}-{offsets[-1]}/{status.st_size}"
        status_code = 206
    else:
        return HttpResponse(status=416, headers={**headers, "Content-Range": f"bytes */{status.st_size}"})
    headers["Content-Length"] = str(len(offsets))
    if request.method == "HEAD":
        return HttpResponse(status=status_code, headers=headers)
    # Under ASGI, Django would read a synchronous iterator into memory whole.
    return StreamingHttpResponse(_stream_file(path, offsets, public_id), status=status_code, headers=headers)


def _find_visible_audio(public_id: str) -> Path | None:
    recordings = get_visible_recordings(VISITOR).filter(public_id=public_id)
    checksum = recordings.values_list("master__checksum", flat=True).first()
    connection.close()  # A slow listener must not hold a database connection.
    path = get_access_copy_path(checksum) if checksum else None
    return path if path and path.is_file() else None


async def _stream_file(path: Path, offsets: range, public_id: str) -> AsyncIterator[bytes]:
    check_time = time.monotonic()
    for offset in offsets[::CHUNK_SIZE]:
        if time.monotonic() - check_time >= ACCESS_CHECK_INTERVAL:
            if await sync_to_async(_find_visible_audio)(public_id) is None:
                raise AbortedResponseError(f"recording {public_id} is no longer visible")
            check_time = time.monotonic()
        yield await asyncio.to_thread(_read_chunk, path, offset, min(CHUNK_SIZE, offsets.stop - offset))


def _read_chunk(path: Path, offset: int, size: int) -> bytes:
    """Open the file per chunk, so that an abandoned response leaves no descriptor open."""
    with path.open("rb", buffering=0) as file:
        file.seek(offset)
        return file.read(size)

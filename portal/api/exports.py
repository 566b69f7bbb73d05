"""Streams a query's hits and a collection's transcripts as JSON Lines."""

import json
from collections.abc import AsyncIterator, Iterator
from dataclasses import replace

from asgiref.sync import sync_to_async
from django.db import connection
from django.http import StreamingHttpResponse
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from asr.transcript import serialize_transcript
from ingest.access import Viewer, get_playable_recordings
from ingest.models import Recording
from ingest.retrieval.searching import search_archive
from ingest.review.progress import get_reviewed_duration
from ingest.transcripts.passages import load_transcript
from portal.api.endpoint import Endpoint, Values, declare_operation, identify_user
from portal.api.headings import get_visible_collection
from portal.api.parameters import parse_search_request
from portal.api.search import DocumentedSearchParameters
from portal.api.throttling import EXPORT_LIMIT
from portal.log_filters import AbortedResponseError
from portal.viewers import get_viewer
from search.request import MAX_HIT_LIMIT, MAX_RESULT_WINDOW, SearchRequest
from search.results import SearchResponse, serialize_response

CONTENT_TYPE = "application/jsonl"
SEARCH_PAGE_SIZE = 100
DESCRIBED_COLUMNS = ("identifier", "title", "language", "date", "rights", "model_name", "transcript_status")


class HitExportView(Endpoint):
    @declare_operation(documented_query=DocumentedSearchParameters, content_types=(CONTENT_TYPE,))
    def get(self, request: Request) -> StreamingHttpResponse:
        """Stream a line for each hit of a query. `page`, `limit` and `hit_limit` have no effect."""
        search_request = replace(
            parse_search_request(request.query_params),
            offset=0,
            limit=SEARCH_PAGE_SIZE,
            hit_limit=MAX_HIT_LIMIT,
        )
        self.consume_limit(EXPORT_LIMIT)
        # The first search precedes the response, so that its errors get their status.
        first_page = search_archive(search_request, get_viewer(request._request))
        return _stream_lines(_list_hits(request, search_request, first_page))


class TranscriptExportView(Endpoint):
    @declare_operation(content_types=(CONTENT_TYPE,))
    def get(self, request: Request, collection_slug: str) -> StreamingHttpResponse:
        """Stream a line for each transcript of a collection."""
        collection = get_visible_collection(request, collection_slug)
        self.consume_limit(EXPORT_LIMIT)
        recordings = get_playable_recordings(get_viewer(request._request)).filter(collection=collection)
        recording_ids = list(recordings.filter(duration__gt=0).order_by("pk").values_list("pk", flat=True))
        return _stream_lines(_list_transcripts(request, recording_ids))


def _list_hits(
    request: Request, search_request: SearchRequest, page: SearchResponse
) -> Iterator[list[Values]]:
    exported_ids = set()  # An edit between two searches can move a recording to the next page.
    while page.results:
        for result in serialize_response(page)["results"]:
            public_id = result["recording"]["id"]
            if result["hits"] and public_id not in exported_ids:
                exported_ids.add(public_id)
                for recording in get_playable_recordings(_refresh_viewer(request)).filter(
                    public_id=public_id
                ):
                    shared = {"recording": _describe_recording(recording), "hit_count": result["hit_count"]}
                    yield [hit | shared for hit in sorted(result["hits"], key=lambda hit: hit["start"])]
        search_request = replace(search_request, offset=search_request.offset + search_request.limit)
        if search_request.offset >= min(page.count, MAX_RESULT_WINDOW):
            return
        page = search_archive(search_request, _refresh_viewer(request))


def _list_transcripts(request: Request, recording_ids: list[int]) -> Iterator[list[Values]]:
    for recording_id in recording_ids:
        for recording in get_playable_recordings(_refresh_viewer(request)).filter(pk=recording_id):
            if segments := load_transcript(recording, include_hypotheses=True):
                yield [{"recording": _describe_recording(recording), **serialize_transcript(segments)}]


def _describe_recording(recording: Recording) -> Values:
    return {
        "id": recording.public_id,
        **{name: getattr(recording, name) for name in DESCRIBED_COLUMNS},
        "duration": round(recording.duration, 3),
        "reviewed_duration": round(get_reviewed_duration(Recording.objects.filter(pk=recording.pk)), 3),
    }


def _refresh_viewer(request: Request) -> Viewer:
    """An export can outlast its token."""
    try:
        request.user = identify_user(request._request)
    except AuthenticationFailed:
        raise AbortedResponseError("the token was revoked during the response") from None
    return get_viewer(request._request)


def _stream_lines(batches: Iterator[list[Values]]) -> StreamingHttpResponse:
    def encode_next_batch() -> bytes:
        try:
            return "".join(f"{json.dumps(line, ensure_ascii=False)}\n" for line in next(batches, [])).encode()
        finally:
            if connection.vendor != "sqlite":
                connection.close()  # A slow client must not hold a server's connection.

    # Under ASGI, Django would read a synchronous iterator into memory whole.
    async def send_batches() -> AsyncIterator[bytes]:
        while content := await sync_to_async(encode_next_batch)():
            yield content

    return StreamingHttpResponse(send_batches(), content_type=CONTENT_TYPE)

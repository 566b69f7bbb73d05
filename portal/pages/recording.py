"""The recording page, its transcript downloads and its transcription progress."""

from dataclasses import replace
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from ingest.access import VISITOR, get_playable_recordings
from ingest.formats import FORMAT_NAMES, OUTPUT_FORMATS, write_transcript
from ingest.models import Recording, TermKind
from ingest.passages import load_transcript
from ingest.searching import search_archive
from ingest.terms import list_term_names
from portal.api.parameters import parse_search_request
from portal.pages.playback import encode_hit_parameters
from portal.pages.transcript_markup import render_transcript
from search.errors import BackendError, QueryError
from search.request import MAX_HIT_LIMIT, Filters
from search.results import Hit


@require_safe
def show_recording(request: HttpRequest, public_id: str) -> HttpResponse:
    recording = _get_recording(public_id)
    query = request.GET.get("q", "").strip()
    start_time = _parse_time(request.GET.get("t", ""), recording.duration)
    context: dict[str, Any] = {
        "recording": recording,
        "subjects": list_term_names(recording, TermKind.SUBJECT),
        "query": query,
        "start_time": start_time,
        "format_names": FORMAT_NAMES,
    }
    hits: list[Hit] = []
    status = 200
    if query:
        try:
            hits, context["hit_count"] = _find_hits(request, recording)
        except (QueryError, BackendError) as error:
            # The recording itself stays usable while search is down.
            context["error"], status = error, 400 if isinstance(error, QueryError) else 200
    context["hits"] = hits
    context["hit_parameters"] = hit_parameters = encode_hit_parameters(request.GET)
    context["transcript"] = render_transcript(load_transcript(recording), hits, hit_parameters, start_time)
    return render(request, "pages/recording.html", context, status=status)


@require_safe
def download_transcript(request: HttpRequest, public_id: str, format_name: str) -> HttpResponse:
    recording = _get_recording(public_id)
    if format_name not in FORMAT_NAMES:
        raise Http404
    output_format = OUTPUT_FORMATS[format_name]
    file_name = " ".join(recording.title.split()) + output_format.suffix
    segments = load_transcript(recording, include_hypotheses=format_name == "json")
    return HttpResponse(
        write_transcript(segments, format_name, file_name),
        f"{output_format.content_type}; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, file_name)},
    )


@require_safe
def show_progress(request: HttpRequest, public_id: str) -> HttpResponse:
    return render(request, "parts/transcript_status.html", {"recording": _get_recording(public_id)})


def _get_recording(public_id: str) -> Recording:
    """A private recording gives the same response as one that does not exist."""
    return get_object_or_404(
        get_playable_recordings(VISITOR).select_related("collection"), public_id=public_id
    )


def _find_hits(request: HttpRequest, recording: Recording) -> tuple[list[Hit], int]:
    """Return the hits in order of time, and their total count."""
    search_request = replace(
        parse_search_request(request.GET),
        filters=Filters(recording=(recording.public_id,)),
        offset=0,
        hit_limit=MAX_HIT_LIMIT,
    )
    for result in search_archive(search_request, VISITOR).results:
        return sorted(result.hits, key=lambda hit: hit.start), result.hit_count
    return [], 0


def _parse_time(text: str, duration: float) -> float | None:
    try:
        seconds = float(text)
    except ValueError:
        return None
    return seconds if 0 <= seconds <= duration else None

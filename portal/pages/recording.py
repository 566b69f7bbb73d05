"""The recording page, its transcript downloads and its transcription progress."""

from dataclasses import replace
from typing import Any

from django.db.models import prefetch_related_objects
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from ingest.description.cataloging import read_metadata
from ingest.formats import FORMAT_NAMES, OUTPUT_FORMATS, write_transcript
from ingest.models import Recording, Tier, TranscriptStatus
from ingest.retrieval.searching import search_archive
from ingest.transcripts.chapters import list_public_chapters
from ingest.transcripts.passages import load_transcript
from ingest.transcripts.unit_lines import CAPTION_FORMATS, cut_lines_at_units
from portal.api.parameters import parse_search_request
from portal.cors import allow_anonymous_reads
from portal.pages.catalog_record import list_fields
from portal.pages.lookup import get_playable_recording, get_visible_recording
from portal.pages.media_fragments import TimeRange, parse_time_range
from portal.pages.playback import compute_playback_start, encode_hit_parameters
from portal.pages.search_errors import describe_search_error
from portal.pages.sharing import quote_range
from portal.pages.site import SiteIdentity, build_absolute_url
from portal.pages.structured_data import serialize_audio_object
from portal.pages.timeline import draw_speaker_bands, draw_waveform
from portal.pages.transcript_markup import TranscriptContent, format_side_label, render_transcript
from portal.viewers import get_viewer
from search.errors import BackendError, QueryError
from search.request import MAX_HIT_LIMIT, Filters
from search.results import Hit


@require_safe
def show_recording(request: HttpRequest, public_id: str) -> HttpResponse:
    recording, has_content_access = get_visible_recording(request, public_id)
    is_playable = has_content_access and recording.duration > 0
    metadata = read_metadata(recording)
    page_url = build_absolute_url(request, reverse("recording", args=[public_id]))
    audio_url = build_absolute_url(request, reverse("audio", args=[public_id])) if is_playable else ""
    context: dict[str, Any] = {
        "recording": recording,
        "is_playable": is_playable,
        "has_content_access": has_content_access,
        "fields": list_fields(metadata),
        "page_url": page_url,
        "preview_url": page_url,
        "audio_url": audio_url,
        "structured_data": serialize_audio_object(
            recording, metadata, page_url=page_url, audio_url=audio_url, institution_name=SiteIdentity().name
        ),
    }
    if is_playable:
        context |= _build_content_context(request, recording)
        context["manifest_url"] = build_absolute_url(request, reverse("iiif:manifest", args=[public_id]))
        if context["time_range"]:
            context["preview_url"] += f"?t={context['time_range']}"
    status = 400 if isinstance(context.get("error"), QueryError) else 200
    return render(request, "pages/recording.html", context, status=status)


@allow_anonymous_reads
@require_safe
def download_transcript(request: HttpRequest, public_id: str, format_name: str) -> HttpResponse:
    recording = get_playable_recording(request, public_id)
    if format_name not in FORMAT_NAMES:
        raise Http404
    output_format = OUTPUT_FORMATS[format_name]
    file_name = " ".join(recording.title.split()) + output_format.suffix
    segments = load_transcript(recording, include_hypotheses=format_name == "json")
    if format_name in CAPTION_FORMATS:
        segments = cut_lines_at_units(segments, is_machine_output=_is_machine_output(recording))
    return HttpResponse(
        write_transcript(segments, format_name, file_name),
        f"{output_format.content_type}; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, file_name)},
    )


@require_safe
def show_progress(request: HttpRequest, public_id: str) -> HttpResponse:
    recording = get_playable_recording(request, public_id)
    return render(request, "parts/transcript_status.html", {"recording": recording})


def _build_content_context(request: HttpRequest, recording: Recording) -> dict[str, Any]:
    prefetch_related_objects([recording], "masters", "redactions")
    side_starts = [master.start for master in recording.masters.all()]
    segments = [segment for segment in load_transcript(recording) if segment.text]
    content = TranscriptContent(
        cut_lines_at_units(segments, is_machine_output=_is_machine_output(recording)),
        load_transcript(recording, Tier.TRANSLATION),
        list_public_chapters(recording),
        list(recording.redactions.all()),
        side_starts if len(side_starts) > 1 else [],
    )
    query = request.GET.get("q", "").strip()
    time_range = parse_time_range(request.GET.get("t", ""), recording.duration)
    hits: list[Hit] = []
    hit_count, error = 0, None
    try:
        if query:
            hits, hit_count = _find_hits(request, recording)
    except (QueryError, BackendError) as search_error:
        error = search_error  # The recording itself stays usable.
    hit_parameters = encode_hit_parameters(request.GET)
    return {
        "query": query,
        "error": error,
        "error_message": describe_search_error(error) if error else "",
        "hits": hits,
        "hit_count": hit_count,
        "hit_parameters": hit_parameters,
        "time_range": _add_lead_in(time_range) if time_range else None,
        "quotation": quote_range(recording, time_range) if time_range else "",
        "requested_range": time_range,
        "content": content,
        "contents": _list_contents(content),
        "transcript": render_transcript(
            content, hits, hit_parameters, time_range.start if time_range else None
        ),
        "waveform": draw_waveform(recording),
        "speaker_bands": draw_speaker_bands(content.segments, recording.duration),
        "format_names": FORMAT_NAMES,
    }


def _is_machine_output(recording: Recording) -> bool:
    return recording.transcript_status == TranscriptStatus.MACHINE


def _list_contents(content: TranscriptContent) -> list[tuple[float, str, str]]:
    """Return the start, title and summary of each side and chapter."""
    sides = [(start, format_side_label(number), "") for number, start in enumerate(content.side_starts, 1)]
    chapters = [(chapter.start, chapter.title, chapter.summary) for chapter in content.chapters]
    return sorted(sides + chapters, key=lambda entry: entry[0])


def _add_lead_in(time_range: TimeRange) -> TimeRange:
    """A single time is the start of a word, whereas a range plays exactly as it was chosen."""
    return time_range if time_range.end else TimeRange(compute_playback_start(time_range.start))


def _find_hits(request: HttpRequest, recording: Recording) -> tuple[list[Hit], int]:
    """Return the hits in order of time, and their total count."""
    search_request = replace(
        parse_search_request(request.GET),
        filters=Filters(recording=(recording.public_id,)),
        offset=0,
        hit_limit=MAX_HIT_LIMIT,
    )
    for result in search_archive(search_request, get_viewer(request)).results:
        return sorted(result.hits, key=lambda hit: hit.start), result.hit_count
    return [], 0

"""Links, citations and the embedded player for a recording or a part of it."""

from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import content_disposition_header
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from ingest.description.cataloging import read_metadata
from ingest.models import Recording
from ingest.transcripts.corrections import get_speech_passages
from ingest.transcripts.passages import load_segments
from portal.durations import format_clock_time
from portal.middleware import EMBEDDABLE_POLICY
from portal.pages.citations import CITATION_FORMATS, Citation, format_apa
from portal.pages.lookup import get_playable_recording, get_visible_recording
from portal.pages.media_fragments import TimeRange, format_precise_time, parse_time_range
from portal.pages.site import SiteIdentity, build_absolute_url
from portal.pages.timeline import draw_waveform

MAX_QUOTATION_LENGTH = 280
MAX_QUOTED_PASSAGE_COUNT = 10
OPEN_RANGE_DURATION = 10.0  # Seconds quoted for a link that has no end.
EMBED_HEIGHT = 280


@require_safe
def show_sharing(request: HttpRequest, public_id: str) -> HttpResponse:
    recording, is_playable = get_visible_recording(request, public_id)
    is_playable = is_playable and recording.duration > 0
    time_range, error = _read_form(request.GET, recording.duration) if is_playable else (None, "")
    if time_range == TimeRange(0.0):
        time_range = None
    citation = _build_citation(request, recording, time_range)
    query = f"?t={time_range}" if time_range else ""
    start_text, end_text = (
        "" if time is None else format_precise_time(time) for time in time_range or (0, None)
    )
    context = {
        "recording": recording,
        "is_playable": is_playable,
        "time_range": time_range,
        "range_query": query,
        "start_text": request.GET.get("start", start_text),
        "end_text": request.GET.get("end", end_text),
        "error": error,
        "quotation": quote_range(recording, time_range) if time_range else "",
        "link": citation.url,
        "apa_citation": format_apa(citation),
        "embed_code": _format_embed_code(request, recording, query),
    }
    return render(request, "pages/share.html", context, status=400 if error else 200)


@require_safe
def download_citation(request: HttpRequest, public_id: str, format_name: str) -> HttpResponse:
    recording, _is_playable = get_visible_recording(request, public_id)
    if format_name not in CITATION_FORMATS:
        raise Http404
    content_type, write_citation = CITATION_FORMATS[format_name]
    time_range = parse_time_range(request.GET.get("t", ""), recording.duration)
    return HttpResponse(
        write_citation(_build_citation(request, recording, time_range)),
        f"{content_type}; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"{public_id}.{format_name}")},
    )


@require_safe
@xframe_options_exempt
def show_embed(request: HttpRequest, public_id: str) -> HttpResponse:
    recording = get_playable_recording(request, public_id)
    if not recording.duration:
        raise Http404
    context = {
        "recording": recording,
        "time_range": parse_time_range(request.GET.get("t", ""), recording.duration),
        "waveform": draw_waveform(recording),
    }
    response = render(request, "pages/embed.html", context)
    response["Content-Security-Policy"] = EMBEDDABLE_POLICY
    return response


def quote_range(recording: Recording, time_range: TimeRange) -> str:
    """Return the first public words in `time_range`. The caller checks that the viewer may read them."""
    start, end = time_range.start, time_range.end or time_range.start + OPEN_RANGE_DURATION
    passages = get_speech_passages(recording).filter(start__lt=end, end__gt=start).order_by("start", "pk")
    texts = [
        word.text
        for stored in load_segments(passages[:MAX_QUOTED_PASSAGE_COUNT], include_hypotheses=False)
        for word in stored.segment.words
        if start <= (word.start + word.end) / 2 <= end
    ]
    return Truncator(" ".join(texts)).chars(MAX_QUOTATION_LENGTH)


def _read_form(parameters: QueryDict, duration: float) -> tuple[TimeRange | None, str]:
    """Return the range and an error message. The form sends `start` and `end`, and a link sends `t`."""
    if "start" not in parameters:
        return parse_time_range(parameters.get("t", ""), duration), ""
    start, end = (parameters.get(name, "").strip().replace(",", ".") for name in ("start", "end"))
    if time_range := parse_time_range(f"{start},{end}" if end else start or "0", duration):
        return time_range, ""
    message = _("Give times such as 1:30, between 0:00 and %(duration)s, with the end after the start.")
    return None, message % {"duration": format_clock_time(duration)}


def _build_citation(request: HttpRequest, recording: Recording, time_range: TimeRange | None) -> Citation:
    """The link holds only the public id and times, so no edit or new decode changes it."""
    fragment = f"#t={time_range}" if time_range else ""
    return Citation(
        recording.public_id,
        read_metadata(recording),
        SiteIdentity().name,
        build_absolute_url(request, reverse("recording", args=[recording.public_id])) + fragment,
        time_range.label if time_range else "",
    )


def _format_embed_code(request: HttpRequest, recording: Recording, query: str) -> str:
    url = build_absolute_url(request, reverse("embed", args=[recording.public_id])) + query
    template = '<iframe src="{}" title="{}" width="100%" height="{}" loading="lazy"></iframe>'
    return format_html(template, url, recording.title, EMBED_HEIGHT)

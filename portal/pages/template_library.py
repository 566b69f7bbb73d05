"""Registers the portal's template filters and tags."""

from django import template
from django.conf import settings
from django.http import HttpRequest

from ingest.audio.access_copy import FRAME_DURATION, FRAME_SIZE
from ingest.description.date_display import format_date
from ingest.models import Job, JobStatus, Recording
from portal.assets import get_asset_url
from portal.durations import format_clock_time
from portal.pages import labels, playback
from portal.pages.browse import get_browse_url
from portal.pages.icons import render_icon
from portal.pages.media_fragments import format_seconds
from portal.pages.site import build_absolute_url

register = template.Library()
register.simple_tag(get_asset_url, name="asset")
register.simple_tag(get_browse_url, name="browse_url")
register.simple_tag(render_icon, name="icon")
register.filter("clock_time", format_clock_time)
register.filter("seconds", format_seconds)
register.filter("total_duration", labels.format_total_duration)
register.filter("language_label", labels.format_language)
register.filter("match_label", labels.format_match_type)
register.filter("status_label", labels.format_transcript_status)
register.filter("access_label", labels.format_access)
register.filter("partial_date", format_date)
register.filter("playback_start", playback.format_playback_start)
register.filter("is_uncertain", playback.is_uncertain)


@register.simple_tag(name="percentage")
def format_percentage(part: float, whole: float) -> str:
    """Return an SVG length. A template would localize the decimal mark."""
    return f"{100 * min(part / whole, 1) if whole else 0:.2f}%"


@register.simple_tag(name="absolute_asset")
def get_absolute_asset_url(request: HttpRequest, name: str) -> str:
    return build_absolute_url(request, get_asset_url(name))


@register.simple_tag(name="frame_format")
def get_frame_format() -> dict[str, str]:
    """Return the values from which audio_source.js computes byte ranges."""
    return {"duration": str(FRAME_DURATION), "size": str(FRAME_SIZE)}


@register.filter("text_direction")
def get_text_direction(language: str) -> str:
    return "rtl" if language in settings.LANGUAGES_BIDI else "ltr"


@register.filter("transcription_job")
def find_transcription_job(recording: Recording) -> Job | None:
    """Runs no query on a recording that was loaded with `prefetch_related("jobs")`."""
    jobs = recording.jobs.all()
    return next((job for job in jobs if job.kind == "transcribe" and job.status != JobStatus.SUCCEEDED), None)

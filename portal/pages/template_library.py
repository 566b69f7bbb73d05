"""Registers the portal's template filters and tags."""

from django import template

from portal.assets import get_asset_url
from portal.durations import format_clock_time
from portal.pages import labels, playback

register = template.Library()
register.simple_tag(get_asset_url, name="asset")
register.filter("clock_time", format_clock_time)
register.filter("total_duration", labels.format_total_duration)
register.filter("language_label", labels.format_language)
register.filter("match_label", labels.format_match_type)
register.filter("status_label", labels.format_transcript_status)
register.filter("partial_date", labels.format_partial_date)
register.filter("playback_start", playback.format_playback_start)
register.filter("is_uncertain", playback.is_uncertain)


@register.simple_tag(name="percentage")
def format_percentage(part: float, whole: float) -> str:
    """Return an SVG length. A template would localize the decimal mark."""
    return f"{100 * min(part / whole, 1) if whole else 0:.2f}%"

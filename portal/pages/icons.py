"""Inline SVG icons, which take the color of their text."""

from django.utils.html import format_html
from django.utils.safestring import SafeString

# Stroked paths in a view box of 24 by 24.
ICON_PATHS = {
    "play": "M8 5v14l11-7z",
    "pause": "M7 5h3v14H7zm7 0h3v14h-3z",
    "previous": "M6 6v12M18 6v12l-9-6z",
    "next": "M18 6v12M6 6v12l9-6z",
    "back": "M4 4v5h5M4.5 9A8 8 0 1 1 5 16",
    "forward": "M20 4v5h-5M19.5 9A8 8 0 1 0 19 16",
    "share": "M12 15V4M8 7.5 12 3.5l4 4M5 12v8h14v-8",
    "edit": "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
    "download": "M12 4v11m-4-3.5 4 4 4-4M5 20h14",
    "close": "M6 6l12 12M18 6 6 18",
}


def render_icon(name: str) -> SafeString:
    """The icon is decorative: its control needs a text or an aria-label."""
    template = '<svg class="icon icon-{}" viewBox="0 0 24 24" aria-hidden="true"><path d="{}"/></svg>'
    return format_html(template, name, ICON_PATHS[name])

"""Formats times within a recording."""


def format_clock_time(seconds: float) -> str:
    """Return M:SS, or H:MM:SS from one hour on."""
    minutes, whole_seconds = divmod(int(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02d}:{whole_seconds:02d}" if hours else f"{minutes}:{whole_seconds:02d}"

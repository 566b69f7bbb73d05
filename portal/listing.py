"""The tab-separated line with which commands print a recording."""

from ingest.models import Recording
from portal.durations import format_clock_time


def format_recording(recording: Recording) -> str:
    return "\t".join(
        [
            recording.public_id,
            recording.access,
            recording.language,
            format_clock_time(recording.duration),
            recording.transcript_status,
            " ".join(recording.title.split()),
        ]
    )

"""Validates the times that people enter for segments, chapters, redactions and hits."""

from django.utils.translation import gettext as _

from ingest.errors import CurationError
from ingest.formats.word_times import MAX_TIME
from ingest.models import Recording


def validate_time_range(recording: Recording, start: float, end: float) -> None:
    """The range may run past the recording's end, as the last cue of a supplied transcript often does."""
    if not 0 <= start < end <= MAX_TIME:
        raise CurationError(
            _("The start (%(start)s s) must not be negative, and must be before the end (%(end)s s).")
            % {"start": start, "end": end},
            "end" if start >= 0 else "start",
        )
    if recording.duration and start >= recording.duration:
        raise CurationError(
            _("The start (%(start)s s) is after the end of the recording (%(duration).1f s).")
            % {"start": start, "duration": recording.duration},
            "start",
        )

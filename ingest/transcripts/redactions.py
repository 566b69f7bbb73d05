"""Adds and removes redacted time ranges."""

from django.db import transaction

from ingest.models import Recording, Redaction, User
from ingest.models.audit import record_action
from ingest.transcripts.passages import lock_transcript, reapply_redactions
from ingest.transcripts.text_limits import clean_text
from ingest.transcripts.time_ranges import validate_time_range

MAX_REASON_LENGTH = 500


@transaction.atomic
def add_redaction(
    recording: Recording, start: float, end: float, reason: str = "", user: User | None = None
) -> Redaction:
    validate_time_range(recording, start, end)
    lock_transcript(recording)
    redaction = recording.redactions.create(
        start=start, end=end, reason=clean_text(reason, MAX_REASON_LENGTH)
    )
    reapply_redactions(recording)
    record_action(user, "add_redaction", recording, start=start, end=end)
    return redaction


@transaction.atomic
def remove_redaction(redaction: Redaction, user: User | None = None) -> None:
    recording = redaction.recording
    lock_transcript(recording)
    redaction.delete()
    reapply_redactions(recording)
    record_action(user, "remove_redaction", recording, start=redaction.start, end=redaction.end)

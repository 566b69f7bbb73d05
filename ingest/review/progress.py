"""Keeps each recording's review totals, and its status `reviewed`, in step with its passages."""

from django.db.models import F, Q, QuerySet, Sum

from ingest.models import PassageState, Recording, ReviewProgress, Tier, TranscriptStatus

# Text that no decoder placed may describe only a part of the audio. Pauses take the remaining share.
MIN_REVIEWED_SHARE = 0.5
UNFINISHED_STATUSES = (TranscriptStatus.PENDING, TranscriptStatus.NOT_DIGITIZED)


def get_reviewed_duration(recordings: QuerySet[Recording]) -> float:
    """Return the reviewed seconds of `recordings`. A wholly reviewed recording counts with its pauses."""
    is_reviewed = Q(transcript_status=TranscriptStatus.REVIEWED)
    totals = recordings.aggregate(
        whole=Sum("duration", filter=is_reviewed, default=0.0),
        partial=Sum("review_progress__reviewed_duration", filter=~is_reviewed, default=0.0),
    )
    return totals["whole"] + totals["partial"]


def update_review_totals(recording: Recording) -> ReviewProgress:
    is_reviewed, duration = Q(state=PassageState.REVIEWED), F("end") - F("start")
    totals = recording.passages.filter(tier=Tier.SPEECH).aggregate(
        reviewed=Sum(duration, filter=is_reviewed, default=0.0),
        unreviewed=Sum(duration, filter=~is_reviewed, default=0.0),
        errors=Sum("error_count", filter=~is_reviewed, default=0.0),
    )
    progress = ReviewProgress(
        recording_id=recording.pk,
        reviewed_duration=totals["reviewed"],
        error_density=totals["errors"] / max(totals["unreviewed"], 1.0),
    )
    progress.save()
    return progress


def update_review_progress(recording: Recording) -> None:
    """Derive the transcript status from people's work. Call it after a correction, decode or import."""
    recording.refresh_from_db(fields=["transcript_status", "model_name", "duration"])
    status, passages = recording.transcript_status, recording.passages.filter(tier=Tier.SPEECH)
    has_corrections = passages.exclude(state=PassageState.OUTPUT).exists()
    if status in UNFINISHED_STATUSES or not (has_corrections or status == TranscriptStatus.REVIEWED):
        return
    is_decoded = bool(recording.model_name) and status != TranscriptStatus.FAILED
    reviewed_duration = update_review_totals(recording).reviewed_duration
    is_complete = is_decoded or reviewed_duration >= MIN_REVIEWED_SHARE * recording.duration
    if has_corrections and is_complete and not passages.exclude(state=PassageState.REVIEWED).exists():
        status = TranscriptStatus.REVIEWED
    elif status == TranscriptStatus.REVIEWED:
        status = TranscriptStatus.MACHINE if is_decoded else TranscriptStatus.IMPORTED
    elif status in (TranscriptStatus.NO_MODEL, TranscriptStatus.NO_SPEECH):
        status = TranscriptStatus.IMPORTED
    if status != recording.transcript_status:
        recording.transcript_status = status
        recording.save(update_fields=["transcript_status"])

"""Decides which of a recording's masters are decoded, and keeps its transcript status in step."""

from collections.abc import Iterable

from django.db import transaction

from asr.model_selection import UNDETERMINED_LANGUAGE, has_model
from ingest.jobs import job_queue
from ingest.jobs.kinds import TRANSCRIBE
from ingest.models import JobPriority, JobStatus, Recording, Tier, TranscriptStatus, User
from ingest.models.audit import record_action
from ingest.models.outbox import record_changes
from ingest.review.progress import update_review_progress
from ingest.spoken_languages import adopt_collection_language, get_decoded_language
from ingest.transcripts.passages import lock_transcript, store_output


@transaction.atomic
def queue_transcription(
    recording: Recording, priority: int = JobPriority.NORMAL, user: User | None = None
) -> None:
    """Queue the decoding of the masters that have no words yet, or derive the status if there are none."""
    lock_transcript(recording)
    statuses = set(recording.masters.values_list("transcript_status", flat=True))
    if TranscriptStatus.PENDING in statuses:
        adopt_collection_language(recording)
    transcription_jobs = recording.jobs.filter(kind=TRANSCRIBE)
    if statuses and TranscriptStatus.PENDING not in statuses:
        transcription_jobs.exclude(status=JobStatus.SUCCEEDED).delete()
        update_transcript_status(recording)
    elif not has_model(get_decoded_language(recording)):
        transcription_jobs.delete()
        update_transcript_status(recording)
    else:
        pending_masters = recording.masters.filter(transcript_status=TranscriptStatus.PENDING)
        total = sum(pending_masters.values_list("duration", flat=True))
        transcription_jobs.filter(status=JobStatus.SUCCEEDED).delete()
        if (job := transcription_jobs.first()) is None:
            job = job_queue.enqueue_job(TRANSCRIBE, recording, priority=priority, total=total, user=user)
        elif job.status not in job_queue.UNFINISHED_STATUSES:
            job_queue.requeue_job(job)
        job_queue.change_transcript_status(job, job_queue.UNTRANSCRIBED_STATUSES, TranscriptStatus.PENDING)
        recording.refresh_from_db(fields=["transcript_status"])


@transaction.atomic
def decode_again(recordings: Iterable[Recording], user: User | None) -> int:
    """Queue a new decode at low priority, and return the number of recordings that have audio to decode.

    The old words stay searchable until they are replaced. Corrections and supplied transcripts stay for good.
    """
    count = 0
    for recording in recordings:
        if has_model(get_decoded_language(recording)) and _reset_decoded_masters(recording):
            queue_transcription(recording, JobPriority.LOW, user)
            record_action(user, "decode_again", recording)
            count += 1
    return count


@transaction.atomic
def change_language(recording: Recording, language: str) -> None:
    """Discard machine output in the previous language, and relabel supplied and corrected passages.

    UNDETERMINED_LANGUAGE turns detection on, and any other code turns it off.
    """
    lock_transcript(recording)
    field_names = ["language", "detects_language", "transcript_status", "model_name"]
    recording.refresh_from_db(fields=field_names)
    if language == get_decoded_language(recording):
        return
    previous_language, recording.detects_language = recording.language, language == UNDETERMINED_LANGUAGE
    recording.language = language = previous_language if recording.detects_language else language
    if not recording.detects_language and _is_decoded_only_as(recording, previous_language, language):
        recording.save(update_fields=field_names)
        return
    has_machine_output = recording.model_name or recording.jobs.filter(kind=TRANSCRIBE).exists()
    is_decodable = _reset_decoded_masters(recording)
    if has_machine_output:
        for master in recording.masters.filter(transcript_status=TranscriptStatus.PENDING):
            store_output(recording, [], *master.get_time_range())
    recording.passages.filter(tier=Tier.SPEECH, language=previous_language).update(language=language)
    record_changes([recording.pk])
    if is_decodable:
        recording.transcript_status, recording.model_name = TranscriptStatus.PENDING, ""
    recording.save(update_fields=field_names)
    if is_decodable:
        queue_transcription(recording)


def update_transcript_status(recording: Recording) -> None:
    """Derive the status of a recording that nothing is decoding from those of its masters."""
    statuses = set(recording.masters.values_list("transcript_status", flat=True))
    if TranscriptStatus.MACHINE in statuses:
        has_speech = recording.passages.filter(tier=Tier.SPEECH).exists()
        status = TranscriptStatus.MACHINE if has_speech else TranscriptStatus.NO_SPEECH
    elif TranscriptStatus.IMPORTED in statuses:
        status = TranscriptStatus.IMPORTED
    else:
        status = TranscriptStatus.NO_MODEL
    Recording.objects.filter(pk=recording.pk).update(transcript_status=status)
    update_review_progress(recording)


def _is_decoded_only_as(recording: Recording, detected_language: str, language: str) -> bool:
    """Return whether `language` merely confirms a finished detection."""
    return (
        language == detected_language
        and not recording.masters.filter(transcript_status=TranscriptStatus.PENDING).exists()
        and not recording.passages.filter(tier=Tier.SPEECH).exclude(language=language).exists()
    )


def _reset_decoded_masters(recording: Recording) -> bool:
    """Mark for decoding the masters without a supplied transcript, and return whether there is one."""
    masters = recording.masters.exclude(transcript_status=TranscriptStatus.IMPORTED)
    if not masters.update(transcript_status=TranscriptStatus.PENDING):
        return False
    recording.jobs.filter(kind=TRANSCRIBE).delete()  # Its resume position no longer applies.
    return True

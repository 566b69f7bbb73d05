"""The transcription job: decodes a master in chunks, each committed once."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from django.db.models import Max

from asr.transcript import Segment
from ingest import jobs
from ingest.models import Job, Recording, TranscriptStatus
from ingest.passages import append_passages

if TYPE_CHECKING:
    from asr.recognizer import Recognizer

CHUNK_DURATION = 30.0  # Seconds of audio per transaction: about the most that a killed worker loses.


def transcribe_recording(job: Job, recognizer: "Recognizer", on_progress: Callable[[float], None]) -> None:
    """Decode from the end of the last committed passage, so that a repeated attempt adds no duplicate."""
    recording = job.recording
    master_path = recording.masters.get().path
    start = recording.passages.aggregate(end=Max("end", default=0.0))["end"]

    def record_progress(seconds: float) -> None:
        job.progress = min(max(seconds, start), recording.duration)
        on_progress(job.progress)

    record_progress(start)
    chunk: list[Segment] = []
    for segment in recognizer.transcribe_file(master_path, start=start, on_progress=record_progress):
        chunk.append(segment)
        if segment.end - chunk[0].start >= CHUNK_DURATION:
            with jobs.commit_chunk(job):
                append_passages(recording, chunk)
            chunk = []
    record_progress(recording.duration)
    with jobs.commit_chunk(job):
        append_passages(recording, chunk)
        status = TranscriptStatus.MACHINE if recording.passages.exists() else TranscriptStatus.NO_SPEECH
        Recording.objects.filter(pk=recording.pk).update(transcript_status=status, model_name=recognizer.name)
        jobs.finish_job(job)

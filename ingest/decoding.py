"""The transcription job: decodes each pending master in chunks, each committed once."""

import math
from typing import TYPE_CHECKING

from asr.transcript import Segment, shift_segment
from ingest.audio.relinking import check_online
from ingest.jobs import job_queue
from ingest.jobs.context import JobContext
from ingest.models import Job, Master, Recording, TranscriptStatus
from ingest.review.vocabulary import list_decoder_phrases
from ingest.spoken_languages import get_decoded_language, store_detected_languages
from ingest.transcription import update_transcript_status
from ingest.transcripts.passages import lock_transcript, store_output

if TYPE_CHECKING:
    from asr.recognizer import Recognizer

CHUNK_DURATION = 30.0  # Seconds of audio per transaction: about the most that a killed worker loses.


def decode_recording(context: JobContext) -> None:
    """`job.state` holds, by checksum, the seconds of each master that are committed."""
    job = context.job
    recording = job.recording
    assert recording is not None
    pending_masters = recording.masters.filter(transcript_status=TranscriptStatus.PENDING)
    recognizer = context.load_recognizer(get_decoded_language(recording))
    recognizer.load_vocabulary(list_decoder_phrases)
    while True:
        while masters := list(pending_masters.all()):
            _decode_master(context, recognizer, masters[0], sum(master.duration for master in masters))
        # One transaction, so that a side that is added meanwhile is either decoded here or queued anew.
        with job_queue.commit_chunk(job):
            lock_transcript(recording)
            if not pending_masters.exists():
                model_name = recognizer.get_model_name(store_detected_languages(recording))
                Recording.objects.filter(pk=recording.pk).update(model_name=model_name)
                update_transcript_status(recording)
                job_queue.finish_job(job)
                return


def _decode_master(
    context: JobContext, recognizer: "Recognizer", master: Master, pending_duration: float
) -> None:
    job = context.job
    check_online(master)
    start = job.state.get(master.checksum, 0.0)
    done_duration = sum(job.state.values()) - start

    def report_position(seconds: float) -> None:
        position = min(max(seconds, start), master.duration)
        context.report_progress(done_duration + position, done_duration + pending_duration)

    report_position(start)
    chunk: list[Segment] = []
    for segment in recognizer.transcribe_file(master.path, start=start, on_progress=report_position):
        chunk.append(segment)
        if segment.end - chunk[0].start >= CHUNK_DURATION:
            if not _commit_segments(job, master, chunk, is_final=False):
                return
            chunk = []
    _commit_segments(job, master, chunk, is_final=True)
    report_position(master.duration)


def _commit_segments(job: Job, master: Master, segments: list[Segment], *, is_final: bool) -> bool:
    """Replace the old output up to the end of `segments`. Return False if the master is not pending."""
    recording = job.recording
    assert recording is not None
    with job_queue.commit_chunk(job):
        lock_transcript(recording)
        # An earlier side or a transcript may have been added since the last chunk.
        pending_masters = recording.masters.filter(pk=master.pk, transcript_status=TranscriptStatus.PENDING)
        if (current_master := pending_masters.first()) is None:
            return False
        offset, range_end = current_master.get_time_range()
        start, end = job.state.get(master.checksum, 0.0), math.inf if is_final else segments[-1].end
        shifted_segments = [shift_segment(segment, offset) for segment in segments]
        store_output(
            recording, shifted_segments, round(offset + start, 3), min(round(offset + end, 3), range_end)
        )
        job.state[master.checksum] = min(end, master.duration)
        if is_final:
            pending_masters.update(transcript_status=TranscriptStatus.MACHINE)
    return True

"""The alignment job: gives times to the untimed text of a master or a whole recording, after any decoding."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings

from asr.alignment.aligner import Aligner
from asr.alignment.merging import merge_segments, restore_scores
from asr.alignment.scores import FrameScores
from asr.alignment.segments import is_aligned
from asr.encoder.filterbank import FRAME_DURATION
from asr.errors import ModelError
from asr.transcript import Segment, shift_segment
from ingest.audio.audio_stream import build_audio_stream
from ingest.jobs import job_queue
from ingest.jobs.context import JobContext
from ingest.jobs.kinds import TRANSCRIBE
from ingest.models import Master, Recording, TranscriptStatus
from ingest.supplied_transcripts import get_covered_range, mark_supplied
from ingest.transcription import update_transcript_status
from ingest.transcripts.passages import load_complete_transcript, lock_transcript, store_output

# The share of the text's words, or else of the recording's speech, that must match.
MIN_MATCHED_SHARE = 0.5
COPY_SIZE = 1 << 20


def align_text(context: JobContext) -> str:
    """Replace the masters' words where the text aligns, and return a notice of the outcome."""
    job, recording, name = context.job, context.job.recording, context.job.parameters["name"]
    assert recording is not None
    lines = [Segment(0.0, 0.0, text, "", speaker=speaker) for text, speaker in job.parameters["lines"]]
    covered_masters = recording.masters.filter(checksum__in=job.parameters["checksums"])
    masters = list(covered_masters)
    start, end = get_covered_range(masters)
    stored_segments = [
        shift_segment(segment, -start)
        for segment in load_complete_transcript(recording, include_hypotheses=True)
        if start <= segment.start < end
    ]
    texts = _list_word_texts(lines)
    statuses = {master.transcript_status for master in masters}
    if statuses == {TranscriptStatus.IMPORTED} and texts == _list_word_texts(stored_segments):
        return f"{name} is aligned already"
    aligner = Aligner(recording.language)
    try:
        aligner.check_script(lines)
    except ModelError as error:
        return f"{name} is ignored. {error}"
    scores = restore_scores(stored_segments)
    if scores is None:
        scores = _score_audio(context, aligner, recording, masters)
    segments = [segment for segment in aligner.align_lines(scores, lines) if is_aligned(segment.words[0])]
    found_count = len(_list_word_texts(segments))
    summary = f"{found_count} of its {len(texts)} words were found in the audio"
    if max(found_count / len(texts), _measure_coverage(segments, scores)) < MIN_MATCHED_SHARE:
        consequence = (
            "the audio is decoded instead" if TranscriptStatus.MACHINE in statuses else "it is ignored"
        )
        return f"{name} does not align ({summary}), so {consequence}"
    merged_segments = merge_segments(list(map(_trust_words, segments)), stored_segments)
    with job_queue.commit_chunk(job):
        lock_transcript(recording)
        # An earlier side may have been added meanwhile.
        start, end = get_covered_range(list(covered_masters.all()))
        store_output(recording, [shift_segment(segment, start) for segment in merged_segments], start, end)
        mark_supplied(masters)
        if not recording.jobs.filter(kind=TRANSCRIBE, status__in=job_queue.UNFINISHED_STATUSES).exists():
            update_transcript_status(recording)
    omission = "; the others are left out, and `raadi align` lists them" if found_count < len(texts) else ""
    return f"{name} is aligned: {summary}{omission}"


def _score_audio(
    context: JobContext, aligner: Aligner, recording: Recording, masters: list[Master]
) -> FrameScores:
    """Read the master, or the access copies where they must be joined or the master is offline."""
    duration = masters[-1].start + masters[-1].duration - masters[0].start

    def report_position(seconds: float) -> None:
        context.report_progress(seconds, duration)

    if len(masters) == 1 and not masters[0].is_offline:
        return aligner.score_file(masters[0].path, report_position)
    # Half a millisecond keeps a rounded start inside its own frame.
    stream = build_audio_stream(
        recording, masters[0].start + 0.0005, masters[0].start + duration, is_redacted=False
    )
    with TemporaryDirectory(dir=settings.MEDIA_ROOT) as directory:
        path = Path(directory, "sides.mp3")
        with path.open("wb") as file:
            file.writelines(
                stream.read_bytes(offset, COPY_SIZE) for offset in range(0, stream.size, COPY_SIZE)
            )
        return aligner.score_file(path, report_position)


def _list_word_texts(segments: Sequence[Segment]) -> list[str]:
    return [text for segment in segments for text in segment.text.split()]


def _measure_coverage(segments: Sequence[Segment], scores: FrameScores) -> float:
    covered_count = sum(
        scores.count_letter_frames(round(segment.start / FRAME_DURATION), round(segment.end / FRAME_DURATION))
        for segment in segments
    )
    return covered_count / max(scores.count_letter_frames(0, len(scores)), 1)


def _trust_words(segment: Segment) -> Segment:
    """In the archive, confidence is the probability that a word is right, not its acoustic score."""
    return replace(segment, words=tuple(replace(word, confidence=1.0) for word in segment.words))

"""Aligns the untimed text beside a media file with its recording, after any decoding."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from django.db import transaction

from asr.alignment.aligner import Aligner
from asr.alignment.merging import merge_segments, restore_scores
from asr.alignment.scores import FrameScores
from asr.alignment.segments import is_aligned
from asr.encoder.filterbank import FRAME_DURATION
from asr.errors import ModelError
from asr.transcript import Segment
from ingest.formats import read_document
from ingest.models import Recording, TranscriptStatus
from ingest.passages import load_transcript, replace_passages

# The share of the text's words, or else of the recording's speech, that must match.
MIN_MATCHED_SHARE = 0.5


def align_supplied_text(recording: Recording, text_path: Path, on_progress: Callable[[float], None]) -> str:
    """Replace the recording's words where the text aligns, and return a notice of the outcome."""
    lines = read_document(text_path).untimed_lines
    stored_segments = load_transcript(recording, include_hypotheses=True)
    texts = _list_word_texts(lines)
    if recording.transcript_status == TranscriptStatus.IMPORTED and texts == _list_word_texts(
        stored_segments
    ):
        return f"{text_path} is aligned already"
    aligner = Aligner(recording.language)
    try:
        aligner.check_script(lines)
    except ModelError as error:
        return f"{text_path} is ignored. {error}"
    scores = restore_scores(stored_segments)
    if scores is None:
        scores = aligner.score_file(recording.masters.get().path, on_progress)
    segments = [segment for segment in aligner.align_lines(scores, lines) if is_aligned(segment.words[0])]
    found_count = len(_list_word_texts(segments))
    summary = f"{found_count} of its {len(texts)} words were found in the audio"
    if max(found_count / len(texts), _measure_coverage(segments, scores)) < MIN_MATCHED_SHARE:
        is_decoded = recording.transcript_status == TranscriptStatus.MACHINE
        consequence = "the audio is decoded instead" if is_decoded else "it is ignored"
        return f"{text_path} does not align ({summary}), so {consequence}"
    with transaction.atomic():
        replace_passages(recording, merge_segments(list(map(_trust_words, segments)), stored_segments))
        recording.transcript_status = TranscriptStatus.IMPORTED
        recording.save(update_fields=["transcript_status"])
    omission = "; the others are left out, and `raadi align` lists them" if found_count < len(texts) else ""
    return f"{text_path} is aligned: {summary}{omission}"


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

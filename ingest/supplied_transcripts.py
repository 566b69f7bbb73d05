"""Turns the timed transcript beside a media file into a recording's passages."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from django.db import transaction

from asr.transcript import Segment, Word
from ingest.discovery import Source
from ingest.errors import NotATranscriptError
from ingest.formats import read_transcript
from ingest.models import Recording, TranscriptStatus
from ingest.passages import replace_passages
from languages import get_language


def read_supplied_transcript(source: Source, notices: list[str]) -> list[Segment]:
    """Return the segments of the source's preferred transcript, or none. Append a notice per ignored file."""
    segments: list[Segment] = []
    for path in source.transcript_paths:
        if segments:
            notices.append(f"{path} is ignored: the recording has a transcript in a preferred format")
            continue
        try:
            segments = read_transcript(path)
        except NotATranscriptError as error:
            notices.append(f"{error}, so it is ignored")
    if not segments:
        notices.extend(
            f"{path} is ignored: only a timed transcript in JSON, WebVTT or SRT supplies a recording's words"
            for path in source.unread_paths
        )
    return segments


@transaction.atomic
def store_supplied_transcript(recording: Recording, segments: Sequence[Segment]) -> None:
    """Replace the recording's passages. Deleting its job stops a worker that is decoding it."""
    recording.jobs.all().delete()
    replace_passages(recording, [_complete_segment(segment, recording.language) for segment in segments])
    recording.transcript_status = TranscriptStatus.IMPORTED
    recording.model_name = ""
    recording.save(update_fields=["transcript_status", "model_name"])


def _complete_segment(segment: Segment, default_language_code: str) -> Segment:
    language_code = get_language(segment.language).code if segment.language else default_language_code
    words = tuple(
        Word(
            word.start,
            word.end,
            word.text,
            word.confidence,
            word.roots or _extract_roots(word.text, language_code),
        )
        for word in segment.words
    )
    return replace(segment, language=language_code, words=words)


@lru_cache(100_000)
def _extract_roots(text: str, language_code: str) -> tuple[str, ...]:
    language = get_language(language_code)
    return tuple(
        root for token in language.tokenize_text(text) for root in language.extract_roots(token.text)
    )

"""Turns the timed transcript beside a media file into a recording's passages."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from django.db import transaction

from asr.transcript import Segment, Word
from ingest.discovery import Source
from ingest.errors import NotATranscriptError, TranscriptError
from ingest.formats import read_document
from ingest.models import Recording, TranscriptStatus
from ingest.passages import replace_passages
from languages import get_language

# Such a file may hold notes or metadata, so an unreadable one does not keep its recording out.
GENERIC_SUFFIXES = (".xml", ".txt", ".docx")


def read_supplied_transcript(source: Source, notices: list[str]) -> tuple[list[Segment], Path | None]:
    """Return the preferred timed transcript's segments, or else the path of untimed text to align.

    Append a notice per ignored file.
    """
    segments: list[Segment] = []
    text_paths = []
    ignored_paths = []
    for path in source.transcript_paths:
        if segments:
            ignored_paths.append(path)
            continue
        try:
            document = read_document(path, source.path.stem)
        except TranscriptError as error:
            if not isinstance(error, NotATranscriptError) and path.suffix.lower() not in GENERIC_SUFFIXES:
                raise
            notices.append(f"{error}, so it is ignored")
            continue
        segments = document.segments
        if document.untimed_lines:
            text_paths.append(path)
        elif not segments:
            notices.append(f"{path} is ignored: the record has no transcript")
    text_path = text_paths.pop(0) if text_paths and not segments else None
    notices.extend(
        f"{path} is ignored: the recording has a transcript in a preferred format"
        for path in text_paths + ignored_paths
    )
    return segments, text_path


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
        if word.text
    )
    return replace(segment, language=language_code, words=words)


@lru_cache(100_000)
def _extract_roots(text: str, language_code: str) -> tuple[str, ...]:
    language = get_language(language_code)
    return tuple(
        root for token in language.tokenize_text(text) for root in language.extract_roots(token.text)
    )

"""Turns the transcript beside a media file into a recording's passages, or into an alignment job."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from django.db import transaction

from asr.transcript import Segment, Word, shift_segment
from ingest.errors import NotATranscriptError, TranscriptError
from ingest.formats import read_document
from ingest.jobs import job_queue
from ingest.jobs.kinds import ALIGN
from ingest.models import JobPriority, Master, Recording, TranscriptStatus, User
from ingest.transcripts.passages import store_output
from languages import get_language

# Such a file may hold notes or metadata, so an unreadable one does not keep its recording out.
GENERIC_SUFFIXES = (".xml", ".txt", ".docx")


@dataclass(frozen=True, slots=True)
class SuppliedTranscript:
    """It has timed segments, untimed lines or neither."""

    name: str = ""
    segments: list[Segment] = field(default_factory=list)
    untimed_lines: list[Segment] = field(default_factory=list)


def read_supplied_transcript(paths: Sequence[Path], stem: str, notices: list[str]) -> SuppliedTranscript:
    """Return the first timed transcript of `paths`, or else the first untimed one.

    `stem` selects the recording in a file that covers several. Append a notice per ignored file.
    """
    transcripts: dict[Path, SuppliedTranscript] = {}
    for path in paths:
        if any(transcript.segments for transcript in transcripts.values()):
            transcripts[path] = SuppliedTranscript()
            continue
        try:
            document = read_document(path, stem)
        except TranscriptError as error:
            if not isinstance(error, NotATranscriptError) and path.suffix.lower() not in GENERIC_SUFFIXES:
                raise
            notices.append(f"{error}, so it is ignored")
            continue
        if document.segments or document.untimed_lines:
            name = path.name.encode("utf-8", "replace").decode("utf-8")
            transcripts[path] = SuppliedTranscript(name, document.segments, document.untimed_lines)
        else:
            notices.append(f"{path} has no transcript")
    chosen = max(transcripts.values(), key=lambda item: bool(item.segments), default=SuppliedTranscript())
    notices.extend(
        f"{path} is ignored: the recording has a transcript in a preferred format"
        for path, transcript in transcripts.items()
        if transcript is not chosen
    )
    return chosen


@transaction.atomic
def store_supplied_transcript(
    recording: Recording, segments: Sequence[Segment], masters: Sequence[Master] | None = None
) -> None:
    """Replace the output of consecutive `masters`, by default all. Times count from the first one's start.

    Call ingest.transcription.queue_transcription afterwards: it stops a decode that is no longer needed.
    """
    masters = list(recording.masters.all()) if masters is None else masters
    start, end = get_covered_range(masters)
    # Text past the end of a side would lie over the next side's audio.
    segments = [segment for segment in segments if start + segment.start < end]
    completed = [shift_segment(_complete_segment(item, recording.language), start) for item in segments]
    store_output(recording, completed, start, end)
    mark_supplied(masters)


def queue_alignment(
    recording: Recording,
    transcript: SuppliedTranscript,
    masters: Sequence[Master],
    priority: int = JobPriority.NORMAL,
    user: User | None = None,
) -> None:
    """The job holds the text, because an uploaded file is gone by the time that decoding ends."""
    checksums = [master.checksum for master in masters]
    for job in recording.jobs.filter(kind=ALIGN):
        if job.parameters["checksums"] == checksums:
            job.delete()
    lines = [[line.text, line.speaker] for line in transcript.untimed_lines]
    parameters = {"name": transcript.name, "checksums": checksums, "lines": lines}
    total = sum(master.duration for master in masters)
    job_queue.enqueue_job(ALIGN, recording, parameters, priority=priority, total=total, user=user)


def get_covered_range(masters: Sequence[Master]) -> tuple[float, float]:
    return (masters[0].start, masters[-1].get_time_range()[1]) if masters else (0.0, math.inf)


def mark_supplied(masters: Sequence[Master]) -> None:
    rows = Master.objects.filter(pk__in=[master.pk for master in masters])
    rows.update(transcript_status=TranscriptStatus.IMPORTED)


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

"""Takes one source file through the ingest stages: validate, store, describe, queue for transcription."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from django.db import transaction

from asr.audio import AudioInfo, probe_audio
from asr.model import has_model
from asr.transcript import Segment
from ingest import storage
from ingest.access_copy import FRAME_SIZE, write_access_copy
from ingest.discovery import Source
from ingest.errors import ArchiveError
from ingest.jobs import enqueue_job
from ingest.models import Access, Collection, Master, Recording, TermKind, TranscriptStatus
from ingest.passages import replace_passages
from ingest.supplied_transcripts import read_supplied_transcript, store_supplied_transcript
from ingest.terms import set_terms
from ingest.written_dates import normalize_date
from languages import get_language

DEFAULT_LANGUAGE = "so"
# Durations that differ by less than this many seconds are not reported.
DURATION_TOLERANCE = 2.0
UNTRANSCRIBED_STATUSES = (TranscriptStatus.PENDING, TranscriptStatus.NO_MODEL, TranscriptStatus.FAILED)


@dataclass(frozen=True, slots=True)
class IngestOptions:
    """Values that are set apply to a recording that is already in the archive too."""

    language: str | None = None
    publish: bool = False
    title: str | None = None
    description: str | None = None
    collection: str | None = None
    date: str | None = None
    subjects: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.language is not None and not re.fullmatch(r"[A-Za-z]{2,3}([-_]\w+)*", self.language):
            raise ArchiveError(f"language={self.language!r} is not a language code such as so, aa, ar or fr")
        if self.date is not None:
            object.__setattr__(self, "date", normalize_date(self.date))


@dataclass(slots=True)
class Inspection:
    """What validation learned about a source. Nothing has been stored yet."""

    path: Path
    checksum: str
    audio: AudioInfo
    segments: list[Segment]
    text_path: Path | None  # Untimed text, which is aligned once the recording is stored and decoded.
    notices: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Outcome:
    recording: Recording
    is_new: bool
    text_path: Path | None
    notices: list[str]


def inspect_source(source: Source) -> Inspection:
    """Validate a source. Raise AudioError or ArchiveError with its path and the cause."""
    if source.path.exists() and not source.path.is_file():
        raise ArchiveError(f"{source.path}: not a regular file")
    audio = probe_audio(source.path)
    notices: list[str] = []
    segments, text_path = read_supplied_transcript(source, notices)
    return Inspection(source.path, storage.compute_checksum(source.path), audio, segments, text_path, notices)


def find_recording(inspection: Inspection) -> Recording | None:
    return Recording.objects.filter(masters__checksum=inspection.checksum).first()


def choose_language(inspection: Inspection, options: IngestOptions, recording: Recording | None) -> str:
    transcript_language = next((segment.language for segment in inspection.segments if segment.language), "")
    stored_language = recording.language if recording else ""
    return get_language(options.language or stored_language or transcript_language or DEFAULT_LANGUAGE).code


def needs_transcript(recording: Recording) -> bool:
    return recording.transcript_status in UNTRANSCRIBED_STATUSES


def ingest_source(
    source: Source, options: IngestOptions, on_progress: Callable[[float], None] = lambda fraction: None
) -> Outcome:
    """Store a source and commit its rows. On an exception nothing of a new recording remains."""
    inspection = inspect_source(source)
    with storage.open_staging_directory(inspection.checksum) as staging_directory:
        recording = find_recording(inspection)
        is_new = recording is None
        if recording is None:
            recording = _create_recording(inspection, options, staging_directory, on_progress)
        else:
            master = recording.masters.get(checksum=inspection.checksum)
            if not _are_files_intact(master):
                _store_files(inspection, master, staging_directory, on_progress)
                inspection.notices.append("its stored files were missing or altered, and are restored")
            with transaction.atomic():
                recording.refresh_from_db()
                _update_recording(recording, inspection, options)
    _check_durations(inspection, recording.duration)
    return Outcome(recording, is_new, inspection.text_path, inspection.notices)


def _create_recording(
    inspection: Inspection,
    options: IngestOptions,
    staging_directory: Path,
    on_progress: Callable[[float], None],
) -> Recording:
    # A file name may hold bytes that are not UTF-8, which a database column cannot store.
    name = unicodedata.normalize("NFC", inspection.path.name.encode("utf-8", "replace").decode("utf-8"))
    master = Master(
        checksum=inspection.checksum,
        original_name=name,
        byte_count=inspection.path.stat().st_size,
        sample_rate=inspection.audio.sample_rate,
        channel_count=inspection.audio.channel_count,
    )
    try:
        duration = _store_files(inspection, master, staging_directory, on_progress)
        with transaction.atomic():
            language = choose_language(inspection, options, None)
            if not options.language and not any(segment.language for segment in inspection.segments):
                inspection.notices.append(f"no language was given, so it is stored with language={language}")
            recording = Recording.objects.create(title=Path(name).stem, language=language, duration=duration)
            master.recording = recording
            master.save()
            _update_recording(recording, inspection, options)
    except BaseException:
        # Ctrl-C can arrive after the commit, and then the files must stay.
        if find_recording(inspection) is None:
            storage.get_master_path(master.checksum, name).unlink(missing_ok=True)
            storage.get_access_copy_path(master.checksum).unlink(missing_ok=True)
        raise
    return recording


def _store_files(
    inspection: Inspection, master: Master, staging_directory: Path, on_progress: Callable[[float], None]
) -> float:
    """Write the access copy and the master, and return the decoded duration."""
    staged_access_copy, staged_master = staging_directory / "access", staging_directory / "master"
    declared_duration = inspection.audio.duration or float("inf")
    duration = write_access_copy(
        inspection.path,
        staged_access_copy,
        lambda seconds: on_progress(min(seconds / declared_duration, 1.0)),
    )
    master.duration, master.frame_count = duration, staged_access_copy.stat().st_size // FRAME_SIZE
    storage.copy_verified_file(inspection.path, staged_master, master.checksum)
    storage.move_file_durably(staged_master, storage.get_master_path(master.checksum, master.original_name))
    storage.move_file_durably(staged_access_copy, storage.get_access_copy_path(master.checksum))
    return duration


def _are_files_intact(master: Master) -> bool:
    master_path = storage.get_master_path(master.checksum, master.original_name)
    return (
        storage.get_access_copy_path(master.checksum).is_file()
        and master_path.is_file()
        and storage.compute_checksum(master_path) == master.checksum
    )


def _update_recording(recording: Recording, inspection: Inspection, options: IngestOptions) -> None:
    _change_language(recording, choose_language(inspection, options, recording))
    recording.title = options.title or recording.title
    recording.description = options.description or recording.description
    recording.date = options.date or recording.date
    if options.subjects:
        set_terms(recording, TermKind.SUBJECT, options.subjects)
    if options.collection:
        recording.collection = Collection.objects.get_or_create(name=options.collection)[0]
    if options.publish:
        recording.access = Access.PUBLIC
    recording.save()
    if inspection.segments:
        store_supplied_transcript(recording, inspection.segments)
    elif needs_transcript(recording):
        if has_model(recording.language):
            enqueue_job(recording)
        else:
            recording.jobs.all().delete()
            recording.transcript_status = TranscriptStatus.NO_MODEL
            recording.save(update_fields=["transcript_status"])


def _change_language(recording: Recording, language: str) -> None:
    """Discard machine output in the previous language; keep a supplied transcript."""
    if language == recording.language:
        return
    if recording.transcript_status == TranscriptStatus.IMPORTED:
        recording.passages.filter(language=recording.language).update(language=language)
    else:
        recording.jobs.all().delete()
        replace_passages(recording, [])
        recording.transcript_status = TranscriptStatus.PENDING
        recording.model_name = ""
    recording.language = language


def _check_durations(inspection: Inspection, duration: float) -> None:
    # Headers of variable-bitrate files give estimates, hence the relative margin.
    if inspection.audio.duration > 1.1 * duration + DURATION_TOLERANCE:
        inspection.notices.append(
            f"the header declares {inspection.audio.duration:.1f} s but {duration:.1f} s decode; "
            "the file may be truncated"
        )
    if inspection.segments and inspection.segments[-1].start > duration + DURATION_TOLERANCE:
        inspection.notices.append(
            f"the transcript runs to {inspection.segments[-1].end:.1f} s but the audio ends at "
            f"{duration:.1f} s; check that they belong together"
        )

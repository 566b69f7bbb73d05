"""Takes the files of one recording through the ingest stages: validate, store, describe, queue decoding."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from django.db import transaction

from asr.audio import AudioInfo, probe_audio
from asr.model_selection import UNDETERMINED_LANGUAGE
from ingest.administration.publishing import is_restricted, set_access
from ingest.audio import storage
from ingest.audio.master_files import build_master, repair_master_files, store_master_files
from ingest.audio.master_order import insert_master
from ingest.audio.tags import convert_tags
from ingest.companion_files import store_companions
from ingest.description.cataloging import DEFAULT_LANGUAGE, apply_metadata, fill_empty_metadata
from ingest.description.metadata import MAX_TITLE_LENGTH, Metadata, clean_metadata
from ingest.discovery import Source, SourceGroup
from ingest.errors import ArchiveError
from ingest.matching import compute_sibling_key, match_recording
from ingest.models import Access, JobPriority, Master, Recording, TranscriptStatus, User
from ingest.models.audit import record_action
from ingest.quality.summary import summarize_findings
from ingest.sides import parse_side
from ingest.supplied_transcripts import (
    SuppliedTranscript,
    queue_alignment,
    read_supplied_transcript,
    store_supplied_transcript,
)
from ingest.transcription import change_language, queue_transcription
from languages import get_language

DURATION_TOLERANCE = 2.0  # Seconds by which a transcript may outlast its audio without a notice.
FILE_NAME_FIELD = "File name"  # Keeps the name searchable when a tag supplies the title.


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
    default_language: str | None = None  # For a new recording whose transcript states none.
    is_copied: bool = True  # Otherwise masters are referenced where they are.
    priority: int = JobPriority.NORMAL
    user: User | None = None

    def __post_init__(self) -> None:
        for code in (self.language, self.default_language):
            if code is not None and not re.fullmatch(r"[A-Za-z]{2,3}([-_]\w+)*", code):
                raise ArchiveError(f"language={code!r} is not a language code such as so, aa, ar or fr")
        object.__setattr__(self, "date", clean_metadata(self.get_metadata()).date)

    def get_metadata(self) -> Metadata:
        values = {
            name: getattr(self, name) for name in ("title", "description", "collection", "date", "subjects")
        }
        return Metadata(**{name: value for name, value in values.items() if value})


@dataclass(frozen=True, slots=True)
class InspectedFile:
    source: Source
    checksum: str
    audio: AudioInfo
    transcript: SuppliedTranscript


@dataclass(frozen=True, slots=True)
class Inspection:
    """What validation learned about a group. Nothing has been stored yet."""

    group: SourceGroup
    files: list[InspectedFile]
    transcript: SuppliedTranscript  # Of all the sides together.
    notices: list[str] = field(default_factory=list)

    def list_transcripts(self) -> list[SuppliedTranscript]:
        return [self.transcript, *(file.transcript for file in self.files)]

    def get_language(self) -> str:
        segments = (segment for transcript in self.list_transcripts() for segment in transcript.segments)
        return next((segment.language for segment in segments if segment.language), "")


@dataclass(frozen=True, slots=True)
class Outcome:
    recording: Recording
    is_new: bool  # Whether any audio was added.
    notices: list[str]


def inspect_group(group: SourceGroup) -> Inspection:
    """Validate a group. Raise AudioError or ArchiveError with a path and the cause."""
    files: dict[str, InspectedFile] = {}
    notices: list[str] = []
    for source in group.sources:
        if source.path.exists() and not source.path.is_file():
            raise ArchiveError(f"{source.path}: not a regular file")
        audio = probe_audio(source.path)
        transcript = read_supplied_transcript(source.transcript_paths, source.path.stem, notices)
        file = InspectedFile(source, storage.compute_checksum(source.path), audio, transcript)
        if (first_file := files.setdefault(file.checksum, file)) is not file:
            notices.append(f"{source.path.name} has the same bytes as {first_file.source.path.name}")
    transcript = read_supplied_transcript(group.transcript_paths, group.name, notices)
    return Inspection(group, list(files.values()), transcript, notices)


def find_masters(inspection: Inspection) -> dict[str, Master]:
    """Return the files that the archive has already, deleted recordings included, by checksum."""
    checksums = [file.checksum for file in inspection.files]
    masters = Master.objects.select_related("recording").in_bulk(checksums, field_name="checksum")
    return {checksum: masters[checksum] for checksum in checksums if checksum in masters}


def find_recording(inspection: Inspection) -> Recording | None:
    master = next(iter(find_masters(inspection).values()), None)
    return master.recording if master else match_recording(inspection.group)


def choose_language(inspection: Inspection, options: IngestOptions, recording: Recording | None) -> str:
    """Return UNDETERMINED_LANGUAGE if nothing states one."""
    stored_language = recording.language if recording and not recording.detects_language else ""
    code = options.language or stored_language or inspection.get_language() or options.default_language
    return get_language(code or UNDETERMINED_LANGUAGE).code


def ingest_source(source: Source, options: IngestOptions) -> Outcome:
    return ingest_group(SourceGroup(source.path.stem, (source,)), options)


def ingest_group(
    group: SourceGroup,
    options: IngestOptions,
    on_progress: Callable[[float], None] = lambda fraction: None,
    recording: Recording | None = None,
    before_commit: Callable[[Recording], None] | None = None,
) -> Outcome:
    """Store the files in `recording`, in the one that they match, or in a new one.

    On an exception none of the new files remains. `before_commit` runs last in the transaction.
    """
    inspection = inspect_group(group)
    with storage.open_staging_directory([file.checksum for file in inspection.files]) as staging_directory:
        stored_masters = find_masters(inspection)
        is_inferred = recording is None
        recording = recording or find_recording(inspection)
        inspection = _exclude_foreign_files(inspection, stored_masters, recording)
        new_masters = {
            file.checksum: _build_side(group, file, options)
            for file in inspection.files
            if file.checksum not in stored_masters
        }
        try:
            _store_files(inspection, stored_masters | new_masters, options, staging_directory, on_progress)
            with transaction.atomic():
                if recording is None:
                    recording = _create_recording(inspection, options, list(new_masters.values()))
                else:
                    recording.refresh_from_db(from_queryset=Recording.objects.select_for_update())
                    if new_masters and is_inferred:
                        _prepare_matched_recording(recording, inspection, options)
                    if new_masters:
                        _remove_side_from_title(recording, options.user)
                _add_masters(recording, inspection, new_masters, options)
                if new_masters or not recording.deleted_at:
                    _update_recording(recording, inspection, options)
                if before_commit:
                    before_commit(recording)
        except BaseException:
            # Ctrl-C can arrive after the commit, and then the files must stay.
            for checksum in new_masters.keys() - find_masters(inspection).keys():
                for path in new_masters[checksum].stored_paths:
                    path.unlink(missing_ok=True)
            raise
    if recording.deleted_at:
        inspection.notices.append("its recording is deleted, and stays so until staff restore it")
    return Outcome(recording, bool(new_masters), inspection.notices)


def _exclude_foreign_files(
    inspection: Inspection, stored_masters: dict[str, Master], recording: Recording | None
) -> Inspection:
    """The same bytes are stored once, so a file of another recording cannot join this one."""
    messages = {
        file.checksum: f"{file.source.path} is already in the archive as {master.recording.public_id}"
        for file in inspection.files
        if (master := stored_masters.get(file.checksum)) and master.recording != recording
    }
    if not messages:
        return inspection
    if len(messages) == len(inspection.files):
        raise ArchiveError(f"{'; '.join(messages.values())}, so it cannot be added to {recording}")
    inspection.notices.extend(messages.values())
    files = [file for file in inspection.files if file.checksum not in messages]
    group = replace(inspection.group, transcript_paths=(), companion_paths=())
    return replace(inspection, group=group, files=files, transcript=SuppliedTranscript())


def _build_side(group: SourceGroup, file: InspectedFile, options: IngestOptions) -> Master:
    master = build_master(file.source.path, file.checksum, file.audio, is_copied=options.is_copied)
    master.side_number, master.sibling_key = file.source.side_number, compute_sibling_key(group, file.source)
    return master


def _store_files(
    inspection: Inspection,
    masters: dict[str, Master],
    options: IngestOptions,
    staging_directory: Path,
    on_progress: Callable[[float], None],
) -> None:
    total_size, done_size = sum(masters[file.checksum].byte_count for file in inspection.files), 0
    for file in inspection.files:
        master = masters[file.checksum]

        def report_fraction(fraction: float, offset: int = done_size, size: int = master.byte_count) -> None:
            on_progress((offset + fraction * size) / total_size)

        arguments = (master, file.source.path, file.audio, staging_directory, report_fraction)
        if master.pk:
            inspection.notices.extend(repair_master_files(*arguments, is_copied=options.is_copied))
        else:
            store_master_files(*arguments)
            if summary := summarize_findings(master.list_findings()):
                label = f" of {master.original_name}" if len(inspection.files) > 1 else ""
                inspection.notices.append(f"the quality report{label} lists {summary}")
        done_size += master.byte_count


def _create_recording(inspection: Inspection, options: IngestOptions, masters: Sequence[Master]) -> Recording:
    language = choose_language(inspection, options, None)
    detects_language = language == UNDETERMINED_LANGUAGE
    name = _build_title(
        PurePath(masters[0].original_name).stem if len(masters) == 1 else inspection.group.name
    )
    # Sides that are titled "Side A" and "Side B" do not name their recording.
    tag_titles = {convert_tags(file.audio.tags).title or "" for file in inspection.files}
    title = _build_title(tag_titles.pop() or name) if len(tag_titles) == 1 else name
    extra_fields = {} if title == name else {FILE_NAME_FIELD: name}
    return Recording.objects.create(
        title=title,
        language=DEFAULT_LANGUAGE if detects_language else language,
        detects_language=detects_language,
        extra_fields=extra_fields,
    )


def _build_title(text: str) -> str:
    printable_text = "".join(" " if character < " " else character for character in text)
    title = printable_text.encode("utf-8", "replace").decode("utf-8")[:MAX_TITLE_LENGTH].strip() or "?"
    return clean_metadata(Metadata(title=title)).title or title


def _prepare_matched_recording(recording: Recording, inspection: Inspection, options: IngestOptions) -> None:
    """Nobody chose this recording for the new audio, so its access must not publish that audio."""
    inspection.notices.append(f"it is added to the recording {recording.public_id}, {recording.title}")
    if recording.access == Access.PUBLIC and not options.publish:
        set_access([recording], Access.CATALOG_ONLY, options.user)
        recording.refresh_from_db()
        inspection.notices.append(
            "that recording was public, and is catalog only until it is published again"
        )


def _remove_side_from_title(recording: Recording, user: User | None) -> None:
    """A recording that is titled after its only file, "K7 side A", becomes "K7" with a second file."""
    stems = [_build_title(PurePath(master.original_name).stem) for master in recording.masters.all()]
    if stems == [recording.title] and (side := parse_side(recording.title)) and side.base:
        apply_metadata(recording, Metadata(title=side.base), user)


def _add_masters(
    recording: Recording, inspection: Inspection, masters: dict[str, Master], options: IngestOptions
) -> None:
    for file in inspection.files:
        if master := masters.get(file.checksum):
            insert_master(recording, master)
            record_action(options.user, "add_master", recording, name=master.original_name)
            if (tags := replace(convert_tags(file.audio.tags), title=None)).get_stated_values():
                fill_empty_metadata(recording, tags, options.user)
    if masters:
        recording.transcript_status = TranscriptStatus.PENDING
        recording.save(update_fields=["transcript_status"])


def _update_recording(recording: Recording, inspection: Inspection, options: IngestOptions) -> None:
    masters = {master.checksum: master for master in recording.masters.all()}
    change_language(recording, choose_language(inspection, options, recording))
    apply_metadata(recording, options.get_metadata(), options.user)
    if options.publish and is_restricted(recording):
        inspection.notices.append("its access was restricted, and stays so; `raadi publish` changes that")
    elif options.publish:
        set_access([recording], Access.PUBLIC, options.user)
    # A side's own transcript is stored last, and so replaces that part of the whole recording's.
    parts = [(inspection.transcript, [masters[file.checksum] for file in inspection.files])]
    parts += [(file.transcript, [masters[file.checksum]]) for file in inspection.files]
    for transcript, covered_masters in parts:
        if transcript.segments:
            store_supplied_transcript(recording, transcript.segments, covered_masters)
            _check_transcript_end(transcript, covered_masters, inspection.notices)
    companions: list[Source | SourceGroup] = [inspection.group, *(file.source for file in inspection.files)]
    for part, (_transcript, covered_masters) in zip(companions, parts, strict=True):
        store_companions(recording, part, covered_masters, inspection.notices, options.user)
    queue_transcription(recording, options.priority, options.user)
    if recording.detects_language and recording.transcript_status == TranscriptStatus.PENDING:
        inspection.notices.append("no language was given, so Somali, French and Arabic are detected")
    for transcript, covered_masters in parts:
        if transcript.untimed_lines:
            queue_alignment(recording, transcript, covered_masters, options.priority, options.user)
    recording.refresh_from_db()


def _check_transcript_end(
    transcript: SuppliedTranscript, masters: Sequence[Master], notices: list[str]
) -> None:
    duration = sum(master.duration for master in masters)
    if transcript.segments[-1].start > duration + DURATION_TOLERANCE:
        notices.append(
            f"the transcript runs to {transcript.segments[-1].end:.1f} s but the audio ends at "
            f"{duration:.1f} s; check that they belong together"
        )

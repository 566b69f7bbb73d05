"""Validates bags, and restores the recordings of one that Raadi wrote."""

import json
import struct
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from asr.audio import probe_audio
from ingest.audio import storage
from ingest.audio.access_copy import FRAME_DURATION
from ingest.audio.master_files import repair_master_files, store_master_files
from ingest.description.cataloging import create_recordings
from ingest.description.metadata import Metadata, Person
from ingest.discovery import SourceGroup, discover_sources, is_media
from ingest.errors import ArchiveError, BagError, MetadataError
from ingest.formats.bagit import PAYLOAD_DIRECTORY, extract_bag, validate_bag
from ingest.models import (
    AuditEntry,
    Collection,
    EventKind,
    Master,
    PreservationEvent,
    Recording,
    TranscriptStatus,
)
from ingest.models.audit import record_action
from ingest.pipeline import IngestOptions
from ingest.preservation import bag_rows
from ingest.preservation.bag_passages import restore_passages
from ingest.preservation.bag_rows import build_row
from ingest.preservation.fixity import check_master
from ingest.preservation.progress import track_bytes
from ingest.reporting import Reporter
from ingest.transcription import queue_transcription
from ingest.transcripts.chapters import mirror_chapters
from ingest.transcripts.timeline_shift import shift_timeline

MAX_JSON_BYTES = 1_000_000_000
# What well-formed JSON of the wrong shape causes.
CONTENT_ERRORS = (
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    RecursionError,
    struct.error,
    ValidationError,
    IntegrityError,
    MetadataError,
)


class Bag:
    """A valid bag. Paths are relative to its payload directory."""

    def __init__(self, path: Path, options: IngestOptions, reporter: Reporter, resources: ExitStack) -> None:
        """Raise BagError for an invalid bag. A ZIP file stays unpacked until `resources` is closed."""
        self.path, self.options, self.reporter = path, options, reporter
        try:
            root = path if path.is_dir() else self._unpack_archive(resources)
            total_size = sum(file.stat().st_size for file in root.rglob("*") if file.is_file())
            with track_bytes(reporter, "Validating", total_size) as on_progress:
                files = validate_bag(root, on_progress)
        except BagError as error:
            raise BagError(f"{path}: the bag is rejected: {error}") from error
        self.payload_directory = root.resolve() / PAYLOAD_DIRECTORY
        self._files = {file.relative_to(self.payload_directory).as_posix(): file for file in files}
        reporter.report_notice(f"{path}: the bag is valid, with {len(files)} payload file(s)")

    @property
    def is_archive_export(self) -> bool:
        return bag_rows.ARCHIVE_FILE_NAME in self._files

    def discover_groups(self) -> list[SourceGroup]:
        """Return the audio of a bag from other software, with the transcripts beside it."""
        media_paths = [path for path in self._files.values() if is_media(path) and path.name[0] != "."]
        if not media_paths:
            self.reporter.report_notice(f"{self.path}: the bag has no audio or video file")
        return discover_sources(media_paths, settings.RAADI_HOME).groups

    def restore_recordings(self, *, is_dry_run: bool) -> list[Recording]:
        """Each recording is restored whole or not at all. One that the archive has is never overwritten."""
        with self._explain_errors(bag_rows.ARCHIVE_FILE_NAME):
            archive = self._read_json(bag_rows.ARCHIVE_FILE_NAME)
            if archive["format"] != bag_rows.BAG_FORMAT:
                raise ValueError(f"format={archive['format']!r} needs another version of Raadi")
            collections = [build_row(Collection, values) for values in archive["collections"]]
            directories = [
                f"{bag_rows.RECORDINGS_DIRECTORY}/{public_id}" for public_id in archive["recordings"]
            ]
        if not is_dry_run:
            Collection.objects.bulk_create(collections, ignore_conflicts=True)
        recordings = []
        with self.reporter.track_stage("Restoring", len(directories)) as report_position:
            for index, directory in enumerate(directories):

                def report_fraction(fraction: float, index: int = index) -> None:
                    report_position(index + fraction, "")

                with self.reporter.isolate_errors(self.path), self._explain_errors(directory):
                    content = self._read_json(f"{directory}/{bag_rows.RECORDING_FILE_NAME}")
                    if is_dry_run:
                        self._preview_recording(content)
                    else:
                        recordings.append(self._restore_recording(directory, content, report_fraction))
                        report_fraction(1.0)
        return recordings

    def _unpack_archive(self, resources: ExitStack) -> Path:
        if not self.options.is_copied:
            raise BagError("its files cannot be referenced inside a ZIP archive; unpack it first")
        Path(settings.MEDIA_ROOT).mkdir(parents=True, exist_ok=True)
        directory = resources.enter_context(TemporaryDirectory(prefix="bag-", dir=settings.MEDIA_ROOT))
        return extract_bag(self.path, Path(directory))

    def _read_json(self, name: str) -> Any:
        if self._files[name].stat().st_size > MAX_JSON_BYTES:
            raise ValueError(f"{name} is larger than {MAX_JSON_BYTES // 10**6} MB")
        return json.loads(self._files[name].read_bytes())

    @contextmanager
    def _explain_errors(self, name: str) -> Iterator[None]:
        try:
            yield
        except CONTENT_ERRORS as error:
            raise BagError(
                f"{self.path}: {name} cannot be restored: {type(error).__name__}: {error}"
            ) from error

    def _preview_recording(self, content: dict[str, Any]) -> None:
        values = content["recording"]
        outcome = "duplicate" if Recording.objects.filter(public_id=values["public_id"]).exists() else "new"
        self.reporter.report_result(
            "\t".join([outcome, values["public_id"], values["access"], content["metadata"]["title"]])
        )

    def _restore_recording(
        self, directory: str, content: dict[str, Any], on_progress: Callable[[float], None]
    ) -> Recording:
        paths, masters = {}, []
        for values in content["masters"]:
            master = build_row(Master, values, is_referenced=not self.options.is_copied)
            path = self._files[f"{directory}/{values['path']}"]
            # The checksum becomes a file name, so it must be the real one before anything is stored.
            if storage.compute_checksum(path) != master.checksum:
                raise ValueError(
                    f"{values['path']} does not have the checksum in {bag_rows.RECORDING_FILE_NAME}"
                )
            paths[master.checksum] = master.source_path = path
            masters.append(master)
        with ExitStack() as stack:
            staging = stack.enter_context(storage.open_staging_directory(paths)) if paths else Path()
            stored_masters = Master.objects.filter(checksum__in=paths).select_related("recording")
            if recording := Recording.objects.filter(public_id=content["recording"]["public_id"]).first():
                for master in stored_masters:
                    self._repair_master(master, paths[master.checksum], staging)
                self.reporter.report_notice(
                    f"{recording.public_id} is already in the archive, and is kept as it is"
                )
                return recording
            if conflict := stored_masters.first():
                raise ArchiveError(
                    f"{self.path}: {directory} is not restored: {conflict} is already in the archive "
                    f"as {conflict.recording.public_id}"
                )
            try:
                for index, master in enumerate(masters):

                    def report_fraction(fraction: float, index: int = index) -> None:
                        on_progress((index + fraction) / len(masters))

                    path = paths[master.checksum]
                    store_master_files(master, path, probe_audio(path), staging, report_fraction)
                return self._commit_recording(directory, content, masters)
            except BaseException:
                # Ctrl-C can arrive after the commit, and then the files must stay.
                if not Master.objects.filter(checksum__in=paths).exists():
                    for path in (path for master in masters for path in master.stored_paths):
                        path.unlink(missing_ok=True)
                raise

    def _repair_master(self, master: Master, path: Path, staging_directory: Path) -> None:
        if master.is_referenced and check_master(master) is None:
            path = master.path  # It stays referenced where it is.
        is_copied = not master.is_referenced or (path != master.path and self.options.is_copied)
        arguments = (master, path, probe_audio(path), staging_directory, lambda fraction: None)
        for notice in repair_master_files(*arguments, is_copied=is_copied):
            self.reporter.report_notice(f"{master}: {notice}")

    @transaction.atomic
    def _commit_recording(self, directory: str, content: dict[str, Any], masters: list[Master]) -> Recording:
        metadata = Metadata(**content["metadata"])
        people = tuple(Person(*person) for person in metadata.people or ())
        [recording] = create_recordings([replace(metadata, people=people)], None)
        AuditEntry.objects.filter(recording=recording).delete()  # The bag has the recording's real history.
        bag_rows.assign_fields(recording, content["recording"])
        if not (recording.public_id.isascii() and recording.public_id.isalnum()):
            raise ValueError(f"public_id={recording.public_id!r} is not an id")
        recording.save()
        for key, model in bag_rows.SIMPLE_MODELS.items():
            model.objects.bulk_create(
                [build_row(model, values, recording=recording) for values in content[key]]
            )
        if (name := f"{directory}/{bag_rows.PASSAGES_FILE_NAME}") in self._files:
            restore_passages(recording, self._read_json(name))
        _place_masters(recording, masters)
        for master, values in zip(masters, content["masters"], strict=True):
            events = [build_row(PreservationEvent, event, master=master) for event in values["events"]]
            PreservationEvent.objects.bulk_create(
                [*events, PreservationEvent(master=master, kind=EventKind.BAG_IMPORT)]
            )
        if content["chapters"]:
            mirror_chapters(recording)
        if recording.transcript_status == TranscriptStatus.PENDING:
            queue_transcription(recording, self.options.priority, self.options.user)
        record_action(self.options.user, "import_bag", recording)
        return recording


def _place_masters(recording: Recording, masters: list[Master]) -> None:
    """Another version of a decoder may give a side another length. Text and redactions follow their audio."""
    next_frame = shifted_frames = 0
    for master in masters:
        master.first_frame += shifted_frames
        if difference := next_frame - master.first_frame:
            shift_timeline(recording, master.start, round(difference * FRAME_DURATION, 3))
            shifted_frames += difference
        master.recording, master.first_frame = recording, next_frame
        master.save()
        next_frame, recording.duration = master.frames.stop, master.start + master.duration
    if masters:
        recording.save(update_fields=["duration"])

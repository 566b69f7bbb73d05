"""Stores a batch of files. The command, uploads and the watched directory share it."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from django.conf import settings

from asr.audio import probe_audio
from asr.model_selection import has_model
from ingest import pipeline
from ingest.catalog.batch_import import Assignment, import_catalogs
from ingest.discovery import SourceGroup, discover_sources
from ingest.models import Recording, TranscriptStatus
from ingest.pipeline import IngestOptions
from ingest.preservation.bag_import import Bag
from ingest.reporting import Reporter
from ingest.spoken_languages import get_decoded_language

MAX_LISTED_PATHS = 10


class Batch:
    """A bad file is reported as an error; the other files go in."""

    def __init__(
        self,
        paths: Sequence[Path],
        options: IngestOptions,
        reporter: Reporter,
        catalog_paths: Sequence[Path] = (),
        recording: Recording | None = None,
    ) -> None:
        """With `recording`, every file is added to it."""
        self.options, self.reporter = options, reporter
        self.catalog_paths, self.recording = catalog_paths, recording
        self._unpacked_bags = ExitStack()
        discovery = discover_sources(paths, settings.RAADI_HOME)
        self.groups, self.bag_paths = discovery.groups, discovery.bag_paths
        for message in discovery.errors:
            reporter.report_error(message)
        catalogs = {path.resolve() for path in catalog_paths}
        if skipped_paths := [path for path in discovery.skipped_paths if path.resolve() not in catalogs]:
            listing = ", ".join(map(str, skipped_paths[:MAX_LISTED_PATHS]))
            ellipsis = ", ..." if len(skipped_paths) > MAX_LISTED_PATHS else ""
            reporter.report_notice(
                f"{len(skipped_paths)} file(s) without an audio or video suffix are skipped; "
                f"name a file to ingest it whatever its suffix: {listing}{ellipsis}"
            )

    def preview_groups(self) -> None:
        """Report what `store_groups` would do with each file."""
        with self._unpacked_bags:
            self._preview_groups()

    def _preview_groups(self) -> None:
        self._restore_bags(is_dry_run=True)
        checksums: set[str] = set()
        for group, recording, options in self._assign_groups(is_dry_run=True):
            if readable_group := self._exclude_unreadable_sides(group):
                with self.reporter.isolate_errors(group.sources[0].path):
                    self._preview_group(readable_group, recording, options, checksums)

    def store_groups(self) -> list[Recording]:
        """Store every file and queue its jobs. Return the recordings that are not deleted."""
        with self._unpacked_bags:
            return self._store_groups()

    def _store_groups(self) -> list[Recording]:
        recordings = {recording.pk: recording for recording in self._restore_bags(is_dry_run=False)}
        assignments = self._assign_groups(is_dry_run=False)
        sizes = [sum(_get_file_size(source.path) for source in group.sources) for group, *_ in assignments]
        with self.reporter.track_stage("Storing", sum(sizes)) as report_position:
            offset = 0
            for (group, recording, options), size in zip(assignments, sizes, strict=True):

                def report_fraction(
                    fraction: float, offset: int = offset, size: int = size, name: str = group.name
                ) -> None:
                    report_position(offset + fraction * size, name)

                if readable_group := self._exclude_unreadable_sides(group):
                    with self.reporter.isolate_errors(group.sources[0].path):
                        outcome = pipeline.ingest_group(readable_group, options, report_fraction, recording)
                        recordings[outcome.recording.pk] = outcome.recording
                        if not outcome.is_new:
                            outcome.notices.insert(
                                0, f"already in the archive as {outcome.recording.public_id}"
                            )
                        self._report_notices(readable_group, outcome.notices)
                        report_fraction(1.0)
                offset += size
        return [recording for recording in recordings.values() if not recording.deleted_at]

    def _restore_bags(self, *, is_dry_run: bool) -> list[Recording]:
        """Restore each of `bag_paths`, or add its payload to `groups`."""
        recordings = []
        for path in self.bag_paths:
            with self.reporter.isolate_errors(path):
                bag = Bag(path, self.options, self.reporter, self._unpacked_bags)
                if bag.is_archive_export:
                    recordings += bag.restore_recordings(is_dry_run=is_dry_run)
                else:
                    self.groups += bag.discover_groups()
        return recordings

    def _assign_groups(self, *, is_dry_run: bool) -> list[Assignment]:
        """Import `catalog_paths`, and pair each group with its recording. None leaves it to the pipeline."""
        if self.catalog_paths:
            arguments = (self.catalog_paths, self.groups, self.options, self.reporter)
            return import_catalogs(*arguments, self.recording, is_dry_run=is_dry_run)
        return [(group, self.recording, self.options) for group in self.groups]

    def _exclude_unreadable_sides(self, group: SourceGroup) -> SourceGroup | None:
        """A damaged side does not keep the others out, and can be added later."""
        if len(group.sources) == 1:
            return group
        sources = []
        for source in group.sources:
            with self.reporter.isolate_errors(source.path):
                if source.path.is_file() or not source.path.exists():  # Opening a pipe would block.
                    probe_audio(source.path)
                sources.append(source)
        if len(sources) == len(group.sources):
            return group
        return (
            replace(group, sources=tuple(sources), transcript_paths=(), companion_paths=())
            if sources
            else None
        )

    def _preview_group(
        self, group: SourceGroup, recording: Recording | None, options: IngestOptions, checksums: set[str]
    ) -> None:
        inspection = pipeline.inspect_group(group)
        masters = pipeline.find_masters(inspection)
        recording = recording or pipeline.find_recording(inspection)
        language = pipeline.choose_language(inspection, options, recording)
        self._report_notices(group, inspection.notices)
        for index, file in enumerate(inspection.files):
            master = masters.get(file.checksum)
            if master or file.checksum in checksums:
                outcome = "duplicate"
            else:
                outcome = "added" if recording or index else "new"
            checksums.add(file.checksum)
            status = master.transcript_status if master else TranscriptStatus.PENDING
            is_language_kept = recording is not None and language in (
                recording.language,
                get_decoded_language(recording),
            )
            if file.transcript.segments or inspection.transcript.segments:
                action = "import transcript"
            elif file.transcript.untimed_lines or inspection.transcript.untimed_lines:
                action = "align text"
            elif status == TranscriptStatus.IMPORTED or (
                status == TranscriptStatus.MACHINE and is_language_kept
            ):
                action = "keep transcript"
            else:
                action = "transcribe" if has_model(language) else "no model"
            self.reporter.report_result("\t".join([outcome, language, action, str(file.source.path)]))

    def _report_notices(self, group: SourceGroup, notices: list[str]) -> None:
        name = group.sources[0].path.name if len(group.sources) == 1 else group.name
        for notice in notices:
            self.reporter.report_notice(f"{name}: {notice}")


def _get_file_size(path: Path) -> int:
    with suppress(OSError):  # Validation reports the error.
        return path.stat().st_size
    return 0

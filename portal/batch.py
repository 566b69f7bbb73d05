"""Ingests a batch of files on the command line, reporting each file's outcome."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings

from asr.errors import SpeechError
from asr.model import has_model
from ingest import pipeline
from ingest.discovery import Source, discover_sources
from ingest.errors import ArchiveError
from ingest.models import Access, JobStatus, Recording, TranscriptStatus
from ingest.pipeline import IngestOptions
from ingest.worker import Worker, update_index
from portal.listing import format_recording
from portal.progress import ProgressBar, print_message

MAX_LISTED_PATHS = 10


class Batch:
    """A bad file is reported and counted in `error_count`; the other files go in."""

    def __init__(self, paths: Sequence[Path], options: IngestOptions) -> None:
        self.options = options
        self.error_count = 0
        self._untimed_texts: dict[Recording, tuple[Source, Path]] = {}
        discovery = discover_sources(paths, settings.RAADI_HOME)
        self.sources = discovery.sources
        for message in discovery.errors:
            self._report_error(message)
        if skipped_paths := discovery.skipped_paths:
            listing = ", ".join(map(str, skipped_paths[:MAX_LISTED_PATHS]))
            ellipsis = ", ..." if len(skipped_paths) > MAX_LISTED_PATHS else ""
            print_message(
                f"Notice: {len(skipped_paths)} file(s) without an audio or video suffix are skipped; "
                f"name a file to ingest it whatever its suffix: {listing}{ellipsis}"
            )

    def preview_sources(self) -> None:
        """Print what `ingest_sources` would do with each file."""
        checksums = set()
        for source in self.sources:
            with self._isolate_errors(source):
                inspection = pipeline.inspect_source(source)
                recording = pipeline.find_recording(inspection)
                language = pipeline.choose_language(inspection, self.options, recording)
                is_duplicate = recording is not None or inspection.checksum in checksums
                checksums.add(inspection.checksum)
                if inspection.segments:
                    transcript_action = "import transcript"
                elif inspection.text_path:
                    transcript_action = "align text"
                elif (
                    recording and recording.language == language and not pipeline.needs_transcript(recording)
                ):
                    transcript_action = "keep transcript"
                else:
                    transcript_action = "transcribe" if has_model(language) else "no model"
                self._report_notices(source, inspection.notices)
                print(
                    "duplicate" if is_duplicate else "new", language, transcript_action, source.path, sep="\t"
                )

    def ingest_sources(self) -> None:
        """Store every file before decoding any, so that all masters are safe as early as possible."""
        recordings = self._store_sources()
        update_index()
        self._transcribe_recordings([recording for recording in recordings if _is_pending(recording)])
        if self._untimed_texts:
            self._align_texts()
        for recording in recordings:
            recording.refresh_from_db()
            print(format_recording(recording))
        self._report_summary(recordings)

    def _store_sources(self) -> list[Recording]:
        recordings = {}
        sizes = [_get_file_size(source.path) for source in self.sources]
        with ProgressBar("Storing", sum(sizes)) as bar:
            offset = 0
            for source, size in zip(self.sources, sizes, strict=True):
                with self._isolate_errors(source):
                    on_progress = bar.track_part(offset, size, source.path.name)
                    outcome = pipeline.ingest_source(source, self.options, on_progress)
                    on_progress(1.0)
                    recording = recordings[outcome.recording.pk] = outcome.recording
                    if outcome.text_path:
                        self._untimed_texts[recording] = (source, outcome.text_path)
                    if not outcome.is_new:
                        print_message(f"{source.path} is already in the archive as {recording.public_id}")
                    self._report_notices(source, outcome.notices)
                offset += size
        return list(recordings.values())

    def _transcribe_recordings(self, recordings: list[Recording]) -> None:
        total_duration = sum(recording.duration for recording in recordings)
        with Worker() as worker, ProgressBar("Transcribing", total_duration) as bar:
            offset = 0.0
            for recording in recordings:
                on_progress = bar.track_part(offset, 1.0, recording.title)
                for job_id in recording.jobs.values_list("pk", flat=True):
                    job = worker.complete_job(job_id, on_progress)
                    if job and job.status == JobStatus.FAILED:
                        self._report_error(
                            f"{recording.masters.first()} is stored but not transcribed: {job.error}\n"
                            "Run the same command again to retry."
                        )
                update_index()
                offset += recording.duration

    def _align_texts(self) -> None:
        # Imported here because ONNX Runtime and Numba are slow to import.
        from ingest.text_alignment import align_supplied_text

        with ProgressBar("Aligning", sum(recording.duration for recording in self._untimed_texts)) as bar:
            offset = 0.0
            for recording, (source, text_path) in self._untimed_texts.items():
                recording.refresh_from_db()
                # A failed decode is reported already, and its retry would overwrite the aligned words.
                if recording.transcript_status not in (TranscriptStatus.FAILED, TranscriptStatus.PENDING):
                    with self._isolate_errors(source):
                        on_progress = bar.track_part(offset, 1.0, recording.title)
                        self._report_notices(source, [align_supplied_text(recording, text_path, on_progress)])
                    update_index()
                offset += recording.duration

    def _report_summary(self, recordings: list[Recording]) -> None:
        unmodeled = [
            item.language for item in recordings if item.transcript_status == TranscriptStatus.NO_MODEL
        ]
        for language in sorted(set(unmodeled)):
            print_message(
                f"Notice: there is no speech model for language={language}, so {unmodeled.count(language)} "
                "recording(s) can be found by title only. To search their speech, put a transcript "
                "with the same file stem beside each and ingest them again."
            )
        if private_count := sum(recording.access == Access.PRIVATE for recording in recordings):
            print_message(f"{private_count} recording(s) are private. `raadi publish ID` makes one public.")

    def _report_notices(self, source: Source, notices: list[str]) -> None:
        for notice in notices:
            print_message(f"Notice: {source.path.name}: {notice}")

    def _report_error(self, message: str) -> None:
        self.error_count += 1
        print_message(f"Error: {message}")

    @contextmanager
    def _isolate_errors(self, source: Source) -> Iterator[None]:
        try:
            yield
        except (SpeechError, ArchiveError) as error:
            self._report_error(str(error))
        except OSError as error:
            self._report_error(f"{source.path}: {error}")


def _is_pending(recording: Recording) -> bool:
    return recording.transcript_status == TranscriptStatus.PENDING


def _get_file_size(path: Path) -> int:
    with suppress(OSError):  # Validation reports the error.
        return path.stat().st_size
    return 0

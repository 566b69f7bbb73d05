"""The job that ingests a finished upload."""

import os
from pathlib import Path

from asr.audio import probe_audio
from asr.errors import AudioError
from ingest.batch import Batch
from ingest.discovery import discover_sources, is_media
from ingest.errors import ArchiveError
from ingest.formats import TRANSCRIPT_SUFFIXES
from ingest.jobs.context import JobContext
from ingest.models import JobPriority, Upload
from ingest.pipeline import IngestOptions
from ingest.reporting import JobReporter
from ingest.uploads.receiving import remove_files

CATALOG_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xml")


def store_upload(context: JobContext) -> str:
    """After an error the files stay, so that a retry needs no second transfer."""
    upload = Upload.objects.filter(job=context.job).first()
    if upload is None:
        raise ArchiveError("the upload was discarded")
    if not upload.directory.is_dir() and upload.stored_recordings.exists():
        return ""  # An earlier attempt was killed after it had stored everything.
    reporter = JobReporter(context)
    source_paths = [path for path in upload.list_paths() if _is_source(path)]
    groups = discover_sources(source_paths, upload.directory).groups
    used_paths = {*source_paths, *(path for group in groups for path in group.list_paths())}
    catalog_paths = []
    for path in upload.list_paths():
        if path in used_paths:
            continue
        if path.suffix.lower() in CATALOG_SUFFIXES and not upload.recording:
            catalog_paths.append(path)
        elif path.suffix.lower() in TRANSCRIPT_SUFFIXES:
            reporter.report_error(f"{path}: no audio or video file of this upload has the same name")
        else:
            report = reporter.report_notice if source_paths else reporter.report_error
            report(f"{path} is skipped: it is not audio, video, a transcript or a catalog")
    options = IngestOptions(**upload.options, priority=JobPriority.HIGH, user=upload.user)
    recordings = Batch(source_paths, options, reporter, catalog_paths, upload.recording).store_groups()
    upload.stored_recordings.add(*recordings)
    result = reporter.conclude_job(hidden_prefix=f"{upload.directory}{os.sep}")
    remove_files(upload)
    return result


def _is_source(path: Path) -> bool:
    if is_media(path) or path.suffix.lower() == ".zip":
        return True
    if path.suffix.lower() in (*TRANSCRIPT_SUFFIXES, *CATALOG_SUFFIXES):
        return False
    try:
        probe_audio(path)
    except AudioError:
        return False
    return True

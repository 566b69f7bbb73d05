"""Runs a batch and its jobs on the command line, reporting each file's outcome."""

from collections.abc import Iterator
from contextlib import contextmanager

from ingest.batch import Batch
from ingest.jobs import job_queue
from ingest.jobs.kinds import ALIGN, TRANSCRIBE
from ingest.jobs.worker import Worker, update_index
from ingest.models import Access, Job, JobStatus, Recording, TranscriptStatus
from ingest.reporting import Reporter, StageCallback
from portal.listing import format_recording
from portal.progress import ProgressBar, print_message

STAGE_LABELS = {TRANSCRIBE: "Transcribing", ALIGN: "Aligning"}


class ConsoleReporter(Reporter):
    def report_error(self, message: str) -> None:
        super().report_error(message)
        print_message(f"Error: {message}")

    def report_notice(self, message: str) -> None:
        print_message(f"Notice: {message}")

    def report_result(self, line: str) -> None:
        print(line)

    @contextmanager
    def track_stage(self, label: str, total: float) -> Iterator[StageCallback]:
        with ProgressBar(label, total) as bar:
            yield lambda position, item: bar.track_part(0.0, 1.0, item)(position)


def run_batch(batch: Batch) -> None:
    """Store every file before decoding any, so that all masters are safe as early as possible."""
    recordings = batch.store_groups()
    update_index()
    with Worker() as worker:
        for kind in STAGE_LABELS:
            _complete_jobs(worker, kind, recordings, batch.reporter)
    for recording in recordings:
        recording.refresh_from_db()
        print(format_recording(recording))
    _report_summary(recordings, batch.reporter)


def _complete_jobs(worker: Worker, kind: str, recordings: list[Recording], reporter: Reporter) -> None:
    recording_ids = {recording.pk for recording in recordings}
    unfinished_jobs = Job.objects.filter(kind=kind, status__in=job_queue.UNFINISHED_STATUSES).defer(
        "parameters"
    )
    own_jobs = [job for job in unfinished_jobs.order_by("pk") if job.recording_id in recording_ids]
    with reporter.track_stage(STAGE_LABELS[kind], sum(job.total for job in own_jobs)) as report_position:
        offset = 0.0
        for job in own_jobs:

            def report_fraction(fraction: float, offset: float = offset, job: Job = job) -> None:
                report_position(offset + fraction * job.total, job.subject)

            if ended_job := worker.complete_job(job.pk, report_fraction):
                _report_job(ended_job, reporter)
            update_index()
            offset += job.total


def _report_job(job: Job, reporter: Reporter) -> None:
    assert job.recording is not None
    names = ", ".join(master.original_name for master in job.recording.masters.all())
    if job.status == JobStatus.FAILED:
        outcome = "transcribed" if job.kind == TRANSCRIBE else "aligned"
        reporter.report_error(
            f"{names} is stored but not {outcome}: {job.error}\nRun the same command again to retry."
        )
    elif job.status in (JobStatus.PAUSED, JobStatus.CANCELED):
        reporter.report_notice(f"{names}: staff have {job.status} its {job.label.lower()}")
    elif job.result:
        reporter.report_notice(f"{names}: {job.result}")


def _report_summary(recordings: list[Recording], reporter: Reporter) -> None:
    unmodeled = [item.language for item in recordings if item.transcript_status == TranscriptStatus.NO_MODEL]
    for language in sorted(set(unmodeled)):
        reporter.report_notice(
            f"there is no speech model for language={language}, so {unmodeled.count(language)} "
            "recording(s) can be found by title only. To search their speech, put a transcript "
            "with the same file stem beside each and ingest them again."
        )
    if private_count := sum(recording.access == Access.PRIVATE for recording in recordings):
        print_message(f"{private_count} recording(s) are private. `raadi publish ID` makes one public.")

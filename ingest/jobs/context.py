"""What a running job's handler receives."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from ingest.jobs.job_queue import LeaseLostError
from ingest.models import Job

if TYPE_CHECKING:
    from asr.recognizer import Recognizer

MIN_RATE_INTERVAL = 1.0  # Seconds of work before a rate is estimated.


class JobContext:
    def __init__(
        self, job: Job, load_recognizer: Callable[[str], "Recognizer"], on_progress: Callable[[float], None]
    ) -> None:
        self.job = job
        self.load_recognizer = load_recognizer
        self.stop_reason = ""  # Set by the heartbeat thread.
        self._on_progress = on_progress
        self._origin: tuple[float, float] | None = None  # The time and progress of the first report.

    def report_progress(self, progress: float, total: float) -> None:
        """Call it often: it raises LeaseLostError once the job is paused, canceled or preempted."""
        if self.stop_reason:
            raise LeaseLostError(f"job {self.job.pk} {self.stop_reason}")
        now = time.monotonic()
        self.job.progress, self.job.total = min(progress, total), total
        start_time, start_progress = self._origin = self._origin or (now, self.job.progress)
        if now - start_time >= MIN_RATE_INTERVAL and self.job.progress > start_progress:
            self.job.rate = (self.job.progress - start_progress) / (now - start_time)
        self._on_progress(self.job.fraction)

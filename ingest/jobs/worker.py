"""Claims jobs and runs them under a heartbeat. `raadi serve` and `raadi ingest` share it."""

import hashlib
import logging
import secrets
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import QuerySet, Subquery
from django.utils.module_loading import import_string
from filelock import FileLock, Timeout

from asr.errors import ModelError, SpeechError
from ingest.errors import ArchiveError
from ingest.jobs import job_queue
from ingest.jobs.context import JobContext
from ingest.jobs.kinds import JOB_KINDS
from ingest.models import Job
from ingest.retrieval.indexing import drain_outbox
from search.errors import BackendError

if TYPE_CHECKING:
    from asr.recognizer import Recognizer

logger = logging.getLogger(__name__)

HEARTBEAT_INTERVAL = 2.0
POLL_INTERVAL = 0.5
# How long a failure to load a model is remembered, so that a batch attempts one download, not one per job.
MODEL_ERROR_LIFETIME = 60.0
HOST_ID = hashlib.sha256(socket.gethostname().encode("utf-8", "replace")).hexdigest()[:12]

ProgressCallback = Callable[[float], None]  # Receives the fraction done.


class Worker:
    """A context manager that holds a file lock while it lives.

    The operating system releases the lock of a killed process, so a worker on the same host can take over
    its job at once. Workers on other hosts wait for the lease to expire.
    """

    def __init__(self) -> None:
        self.worker_id = f"{HOST_ID}-{secrets.token_hex(8)}"
        self._lock = _create_worker_lock(self.worker_id)
        self._recognizer: tuple[str, Recognizer] | None = None
        self._model_errors: dict[str, tuple[float, str]] = {}

    def __enter__(self) -> Self:
        self._lock.acquire()
        return self

    def __exit__(self, *exception_info: object) -> None:
        self.close()

    def close(self) -> None:
        try:
            job_queue.release_jobs(self.worker_id)
        finally:
            self._lock.release()
            _remove_lock_file(self._lock)

    def claim_job(self, candidates: QuerySet[Job]) -> Job | None:
        return job_queue.claim_job(candidates, self.worker_id, has_worker_exited)

    def run_job(
        self, job: Job, on_progress: ProgressCallback, competitors: QuerySet[Job] | None = None
    ) -> None:
        """Make one attempt at a claimed job. The outcome is stored in its row, not raised.

        A preemptible job returns to the queue when one of `competitors` is due and has a higher priority.
        """
        context = JobContext(job, self._load_recognizer, on_progress)
        job.result = ""
        try:
            with _send_heartbeats(context, competitors if JOB_KINDS[job.kind].is_preemptible else None):
                result = import_string(JOB_KINDS[job.kind].handler_path)(context)
            job_queue.finish_job(job, result or "")
        except job_queue.LeaseLostError as error:
            logger.info("%s", error)
            job_queue.release_jobs(self.worker_id)
        except (ArchiveError, SpeechError) as error:
            job_queue.fail_job(job, str(error), may_retry=False)
        except Exception as error:
            logger.debug("job %s failed", job.pk, exc_info=True)
            job_queue.fail_job(job, f"{type(error).__name__}: {error}", may_retry=True)

    def complete_job(self, job_id: int, on_progress: ProgressCallback) -> Job | None:
        """Run the job, or wait while another worker does, until it ends or cannot run.

        Return it, or None if it was deleted.
        """
        candidates = Job.objects.filter(pk=job_id)
        while job := job_queue.filter_runnable_jobs(
            candidates.filter(status__in=job_queue.ACTIVE_STATUSES)
        ).first():
            if claimed_job := self.claim_job(candidates):
                self.run_job(claimed_job, on_progress)
            else:
                on_progress(job.fraction)
                time.sleep(POLL_INTERVAL)
        return candidates.first()

    def unload_recognizer(self) -> None:
        self._recognizer = None

    def _load_recognizer(self, language_code: str) -> "Recognizer":
        # Imported here because ONNX Runtime and Numba are slow to import and most runs decode nothing.
        from asr.recognizer import load_recognizer

        expiry, message = self._model_errors.get(language_code, (0.0, ""))
        if time.monotonic() < expiry:
            raise ModelError(message)
        if self._recognizer is None or self._recognizer[0] != language_code:
            self.unload_recognizer()
            try:
                self._recognizer = (language_code, load_recognizer(language_code))
            except ModelError as error:
                self._model_errors[language_code] = (time.monotonic() + MODEL_ERROR_LIFETIME, str(error))
                raise
        return self._recognizer[1]


def update_index() -> None:
    """Drain the outbox. If the backend is unavailable, the entries stay for a later call."""
    try:
        drain_outbox()
    except BackendError as error:
        logger.warning(
            "the search index will catch up when it is available. %s", error.describe_for_operator()
        )


def has_worker_exited(worker_id: str) -> bool:
    """Return True only for a worker of this host whose lock is free."""
    if not worker_id.startswith(f"{HOST_ID}-"):
        return False
    lock = _create_worker_lock(worker_id)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    lock.release()
    _remove_lock_file(lock)
    return True


def _create_worker_lock(worker_id: str) -> FileLock:
    return FileLock(settings.LOCK_DIRECTORY / f"worker-{worker_id}.lock", thread_local=False)


def _remove_lock_file(lock: FileLock) -> None:
    with suppress(OSError):  # Windows refuses while another process probes the lock.
        Path(lock.lock_file).unlink()


@contextmanager
def _send_heartbeats(context: JobContext, competitors: QuerySet[Job] | None) -> Iterator[None]:
    job, stop_event = context.job, threading.Event()

    def renew_lease_periodically() -> None:
        while not stop_event.wait(HEARTBEAT_INTERVAL):
            try:
                if not job_queue.renew_lease(job):
                    context.stop_reason = "is no longer leased to this worker"
                elif competitors is not None and _is_outranked(job, competitors):
                    context.stop_reason = "yields to a job of higher priority"
            except DatabaseError as error:
                logger.warning("cannot renew the lease of job %s: %s", job.pk, error)
        connection.close()

    thread = threading.Thread(target=renew_lease_periodically, name="heartbeat", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop_event.set()
        thread.join()


def _is_outranked(job: Job, competitors: QuerySet[Job]) -> bool:
    # Staff may have changed the priority since the job was claimed.
    priority = Subquery(Job.objects.filter(pk=job.pk).values("priority"))
    return job_queue.filter_due_jobs(competitors).filter(priority__gt=priority).exists()

"""The server's embedded worker: a child process that is restarted if it dies and ends with the server."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection, wait
from typing import TYPE_CHECKING, Self

from tqdm import tqdm

from portal.bootstrap import open_archive
from portal.progress import ProgressBar, print_message

if TYPE_CHECKING:
    from django.db.models import QuerySet

    from ingest.jobs.worker import Worker
    from ingest.models import Job

logger = logging.getLogger(__name__)

MAX_RESTART_DELAY = 30.0
STOP_TIMEOUT = 5.0
POLL_INTERVAL = 1.0
# Indexing rewrites a whole recording, so one that another process is decoding must not be indexed often.
IDLE_INDEX_INTERVAL = 30.0


class WorkerSupervisor:
    """A context manager. The worker exits when the pipe closes, which a killed server's pipe does too."""

    def __enter__(self) -> Self:
        self._context = multiprocessing.get_context("spawn")
        self._stop_reader, self._stop_writer = self._context.Pipe(duplex=False)
        self._stop_event = threading.Event()
        self._thread = threading.Thread(target=self._supervise_worker, name="supervisor", daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *exception_info: object) -> None:
        self._stop_event.set()
        self._stop_writer.close()
        self._thread.join()

    def _supervise_worker(self) -> None:
        restart_delay = 0.0
        while not self._stop_event.wait(restart_delay):
            start_time = time.monotonic()
            process = self._context.Process(target=run_worker, args=(self._stop_reader,), name="worker")
            process.start()
            wait([process.sentinel, self._stop_reader])
            process.join(STOP_TIMEOUT)
            process.kill()
            if not self._stop_event.is_set():
                was_healthy = time.monotonic() - start_time > MAX_RESTART_DELAY
                restart_delay = 0.5 if was_healthy else min(2 * restart_delay + 0.5, MAX_RESTART_DELAY)
                logger.warning("the worker exited with status %s; restarting it", process.exitcode)


def run_worker(stop_reader: Connection) -> None:
    """The child process's entry point."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches both processes; the server handles it.
    if hasattr(os, "nice"):
        os.nice(10)  # Decoding uses every core, and searches must not wait for it.
    tqdm.set_lock(threading.RLock())  # The default lock is a named semaphore, which os._exit would leak.
    open_archive()
    from ingest.jobs.kinds import list_queues
    from ingest.jobs.worker import Worker

    with ExitStack() as stack:
        for queue in list_queues():
            worker = stack.enter_context(Worker())
            threading.Thread(target=_serve_queue, args=(worker, queue), name=queue, daemon=True).start()
        with suppress(EOFError, OSError):
            stop_reader.recv_bytes()
    # A job may be inside native code for seconds. Committed chunks are all that must survive.
    os._exit(0)


def _serve_queue(worker: "Worker", queue: str) -> None:
    from ingest.jobs.kinds import STORAGE_QUEUE, list_queue_kinds
    from ingest.jobs.worker import update_index
    from ingest.models import Job

    candidates = Job.objects.filter(kind__in=list_queue_kinds(queue))
    next_index_time = 0.0
    try:
        while True:
            if job := worker.claim_job(candidates):
                _run_job(worker, job, candidates)
            else:
                worker.unload_recognizer()
                time.sleep(POLL_INTERVAL)
            if job or (queue == STORAGE_QUEUE and time.monotonic() >= next_index_time):
                update_index()
                next_index_time = time.monotonic() + IDLE_INDEX_INTERVAL
    except Exception:
        logger.exception("the worker of the %s queue failed", queue)
        os._exit(1)  # The supervisor starts a new process.


def _run_job(worker: "Worker", job: "Job", competitors: "QuerySet[Job]") -> None:
    subject = job.subject
    with ProgressBar(job.label, 1.0) as bar:
        worker.run_job(job, bar.track_part(0.0, 1.0, subject), competitors)
    if failed_job := competitors.filter(pk=job.pk, status="failed").first():
        print_message(
            f"Error: {job.label} of {subject} failed: {failed_job.error}\n"
            "The other jobs are unaffected. Staff can retry it from the jobs page."
        )

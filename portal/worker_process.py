"""The server's embedded worker: a child process that is restarted if it dies and ends with the server."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import TYPE_CHECKING, Self

from tqdm import tqdm

from portal.bootstrap import open_archive
from portal.progress import ProgressBar, print_message

if TYPE_CHECKING:
    from ingest.models import Job
    from ingest.worker import Worker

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
    from ingest.models import Job
    from ingest.schedule import start_scheduled_tasks
    from ingest.worker import Worker, update_index

    start_scheduled_tasks()
    with Worker() as worker:
        threading.Thread(target=_exit_when_stopped, args=(stop_reader, worker), daemon=True).start()
        next_index_time = 0.0
        while True:
            if job := worker.claim_job(Job.objects.all()):
                _run_job(worker, job)
            else:
                worker.unload_recognizer()
                time.sleep(POLL_INTERVAL)
            if job or time.monotonic() >= next_index_time:
                update_index()
                next_index_time = time.monotonic() + IDLE_INDEX_INTERVAL


def _run_job(worker: "Worker", job: "Job") -> None:
    title = job.recording.title
    with ProgressBar("Transcribing", job.recording.duration) as bar:
        worker.run_job(job, bar.track_part(0.0, 1.0, title))
    if failed_job := job.recording.jobs.filter(pk=job.pk, status="failed").first():
        print_message(
            f"Error: {title} is not transcribed: {failed_job.error}\n"
            "The other recordings are unaffected. It is retried when the server next starts."
        )


def _exit_when_stopped(stop_reader: Connection, worker: "Worker") -> None:
    with suppress(EOFError, OSError):
        stop_reader.recv_bytes()
    # The main thread may be inside native code for seconds. Committed chunks are all that must survive.
    try:
        worker.close()
    finally:
        os._exit(0)

"""The tasks that a running server repeats."""

import logging
import threading
import time
from collections.abc import Callable

from django.db import connection

from ingest.administration.publishing import lift_embargoes
from ingest.administration.usage import flush_usage
from ingest.preservation.verification import run_scheduled_checks
from ingest.retrieval.indexing import index_withheld_recordings
from ingest.uploads.expiry import expire_uploads
from ingest.watching import SCAN_INTERVAL, scan_watched_directory

logger = logging.getLogger(__name__)

# Seconds from the end of a task's run to its next one. Each also runs when the server starts.
TASK_INTERVALS: dict[Callable[[], object], float] = {
    flush_usage: 10,
    lift_embargoes: 60,
    expire_uploads: 3600,
    scan_watched_directory: SCAN_INTERVAL,
    run_scheduled_checks: 3600,
    index_withheld_recordings: 0.25,
}


def start_scheduled_tasks() -> None:
    """Each task has a thread, so that neither a long decode nor another task delays it."""
    for task, interval in TASK_INTERVALS.items():
        threading.Thread(target=_repeat_task, args=(task, interval), name=task.__name__, daemon=True).start()


def _repeat_task(task: Callable[[], object], interval: float) -> None:
    while True:
        try:
            task()
        except Exception:
            logger.exception("the scheduled task %s failed; it runs again in %s s", task.__name__, interval)
        connection.close()
        time.sleep(interval)

"""Verifies the archive: completely on request, and a part at a time on a server's schedule."""

import datetime
import logging
import time
from collections import Counter
from collections.abc import Iterable

from django.conf import settings
from django.utils import timezone
from filelock import FileLock, Timeout

from asr.audio import probe_audio
from ingest.audio import storage
from ingest.audio.master_files import store_master_files
from ingest.description.metadata import clean_characters
from ingest.models import EventKind, EventOutcome, Master, PreservationEvent
from ingest.preservation import consistency, fixity
from ingest.preservation.fixity import Problem
from ingest.preservation.progress import track_bytes
from ingest.reporting import Reporter
from ingest.retrieval.indexing import is_index_current, rebuild_index

ARCHIVE_CHECK_INTERVAL = datetime.timedelta(days=1)
MAX_READING_TIME = 600.0  # Seconds per scheduled run.
MAX_LOGGED_PROBLEMS = 100

logger = logging.getLogger(__name__)


def verify_archive(reporter: Reporter, *, reads_masters: bool = True, repairs: bool = False) -> list[Problem]:
    """Return what is wrong. With `repairs`, first rebuild faulty derivatives and a faulty index."""
    masters = list(fixity.list_masters())
    master_problems: dict[Master, Problem | None] = {}
    total_size = sum(master.byte_count for master in masters) if reads_masters else 0
    with track_bytes(reporter, "Verifying", total_size) as on_progress:
        for master in masters:
            is_suspect = fixity.inspect_master(master) or master.last_outcome not in (None, EventOutcome.OK)
            master_problems[master] = (
                fixity.check_master(master, on_progress) if reads_masters or is_suspect else None
            )
    if repairs:
        _repair_derivatives([master for master in masters if not master_problems[master]], reporter)
        if consistency.find_index_problems():
            rebuild_index()
            reporter.report_notice("the search index is rebuilt")
    other_problems = _check_consistency(masters, consistency.find_database_problems())
    return [*filter(None, master_problems.values()), *other_problems]


def run_scheduled_checks() -> None:
    """What is due follows from the event log, so a restart repeats nothing."""
    try:
        with FileLock(settings.LOCK_DIRECTORY / "verification.lock", timeout=0):
            for problem in _run_due_checks():
                logger.warning("%s: %s", problem.outcome.value, problem.description)
    except Timeout:
        logger.info("another process is verifying the archive")


def get_latest_archive_check() -> PreservationEvent | None:
    events = PreservationEvent.objects.filter(master=None, kind=EventKind.ARCHIVE_CHECK)
    return events.order_by("created_at", "pk").last()


def _run_due_checks() -> list[Problem]:
    deadline, problems = time.monotonic() + MAX_READING_TIME, []
    masters, latest_check = list(fixity.list_masters()), get_latest_archive_check()
    for master in masters:
        if (
            time.monotonic() < deadline
            and fixity.is_check_due(master)
            and (problem := fixity.check_master(master))
        ):
            problems.append(problem)
    is_due = latest_check is None or latest_check.created_at < timezone.now() - ARCHIVE_CHECK_INTERVAL
    # A starting server may be building its index; that is no fault.
    if masters and is_due and is_index_current():
        problems += _check_consistency(masters, ())
    return problems


def _check_consistency(masters: list[Master], database_problems: Iterable[Problem]) -> list[Problem]:
    problems = [
        *(problem for master in masters for problem in consistency.find_derivative_problems(master)),
        *consistency.find_orphaned_files(),
        *database_problems,
        *consistency.find_index_problems(),
    ]
    PreservationEvent.objects.create(
        kind=EventKind.ARCHIVE_CHECK,
        outcome=EventOutcome.INCONSISTENT if problems else EventOutcome.OK,
        details={
            "counts": Counter(problem.outcome.value for problem in problems),
            "problems": [clean_characters(problem.description) for problem in problems[:MAX_LOGGED_PROBLEMS]],
        },
    )
    return problems


def _repair_derivatives(masters: list[Master], reporter: Reporter) -> None:
    for master in masters:
        if any(consistency.find_derivative_problems(master)):
            with (
                reporter.isolate_errors(master),
                storage.open_staging_directory([master.checksum]) as directory,
            ):
                store_master_files(master, master.path, probe_audio(master.path), directory, lambda _: None)
                reporter.report_notice(f"the access copy and peaks of {master} are rebuilt")

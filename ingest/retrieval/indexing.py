"""Keeps the search index in step with the database: drains the outbox, and rebuilds the index."""

import gc
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from filelock import FileLock, Timeout

from ingest.description.terms import split_into_batches
from ingest.models import OutboxEntry, Recording
from ingest.models.outbox import queue_indexing
from ingest.retrieval.backend import get_backend
from ingest.retrieval.documents import iterate_documents
from search.backends.base import Writer
from search.errors import BackendError
from search.records import build_records
from search.schema import get_index_version

BATCH_SIZE = 100  # Recordings.
COMMIT_INTERVAL = 5.0  # Seconds of indexing after which a long drain commits.
INDEXING_ALLOCATION_THRESHOLD = 100_000
_DEFAULT_THRESHOLDS = gc.get_threshold()

ProgressCallback = Callable[[int, int], None]  # Receives the indexed and the total recording count.


def drain_outbox(*, wait: bool = True) -> int:
    """Index every pending change and return the number of recordings written.

    An index that is missing or has another version is rebuilt first. With `wait=False`, work that
    another process is doing is left to it. On search.errors.BackendError the entries stay in the outbox.
    """
    timeout = -1 if wait else 0
    try:
        if not is_index_current():
            with _get_lock("rebuild", timeout):
                if not is_index_current():
                    return _rebuild_generation(None)
        if not OutboxEntry.objects.exists():
            return 0
        with _get_lock("write", timeout):
            return _write_pending_changes(OutboxEntry.objects.all())
    except Timeout:
        return 0


def index_withheld_recordings() -> None:
    """Index the corrections and redactions at once, without waiting for the worker or doing its bulk work."""
    entries = OutboxEntry.objects.filter(keeps_text=False)
    with suppress(BackendError, Timeout):  # The worker retries, and reports an outage.
        if entries.exists() and is_index_current():
            with _get_lock("write", 0):
                _write_pending_changes(entries)


def rebuild_index(on_progress: ProgressCallback | None = None) -> int:
    """Index every recording into a new generation, then switch to it. Return the recording count.

    Meanwhile the previous generation answers searches and receives writes.
    """
    with _get_lock("rebuild"):
        return _rebuild_generation(on_progress)


def is_index_current() -> bool:
    return get_backend().read_version() == get_index_version()


def _rebuild_generation(on_progress: ProgressCallback | None) -> int:
    backend, journal_path = get_backend(), _get_journal_path()
    generation = backend.create_generation(get_index_version())
    try:
        with _get_lock("write"):
            journal_path.write_bytes(b"")
        covered_entry_ids = list(OutboxEntry.objects.values_list("pk", flat=True))
        recording_ids = list(
            Recording.objects.filter(deleted_at=None).order_by("pk").values_list("pk", flat=True)
        )
        with _open_writer(generation) as writer:
            for count, document in enumerate(iterate_documents(recording_ids), 1):
                writer.add_recording(build_records(document))
                if on_progress:
                    on_progress(count, len(recording_ids))
        with _get_lock("write"):
            # Changes that were drained during the rebuild reached only the previous generation.
            queue_indexing({int(line) for line in journal_path.read_bytes().split()})
            backend.activate_generation(generation)
            journal_path.unlink()
            _delete_entries(covered_entry_ids)
            _write_pending_changes(OutboxEntry.objects.all())
    finally:
        journal_path.unlink(missing_ok=True)
    return len(recording_ids)


def _write_pending_changes(entries: QuerySet[OutboxEntry]) -> int:
    # Later entries are left to the next call, so that a busy archive cannot prolong this one.
    entry_ids = defaultdict(list)
    # The recordings that search withholds come first.
    for pk, recording_id in entries.order_by("keeps_text", "pk").values_list("pk", "recording_id"):
        entry_ids[recording_id].append(pk)
    recording_ids, position = list(entry_ids), 0
    if _get_journal_path().exists():
        with _get_journal_path().open("a", encoding="ascii") as journal:
            print(*recording_ids, file=journal)
    while position < len(recording_ids):
        written_ids = _commit_recordings(recording_ids[position:])
        _delete_entries([pk for recording_id in written_ids for pk in entry_ids[recording_id]])
        position += len(written_ids)
    return len(recording_ids)


def _commit_recordings(recording_ids: list[int]) -> list[int]:
    """Write batches of `recording_ids` until COMMIT_INTERVAL has passed, and return the ids written."""
    written_ids: list[int] = []
    deadline = time.monotonic() + COMMIT_INTERVAL
    with _open_writer(None) as writer:
        for start in range(0, len(recording_ids), BATCH_SIZE):
            batch = recording_ids[start : start + BATCH_SIZE]
            writer.delete_recordings(batch)
            for document in iterate_documents(batch):
                writer.add_recording(build_records(document))
            written_ids += batch
            if time.monotonic() > deadline:
                break
    return written_ids


@contextmanager
def _open_writer(generation: str | None) -> Iterator[Writer]:
    """Each recording's tokens would trigger garbage collections that traverse the analyzers' large caches."""
    gc.set_threshold(INDEXING_ALLOCATION_THRESHOLD)
    try:
        with get_backend().open_writer(generation) as writer:
            yield writer
    finally:
        gc.set_threshold(*_DEFAULT_THRESHOLDS)


def _delete_entries(entry_ids: Sequence[int]) -> None:
    with transaction.atomic():
        for batch in split_into_batches(entry_ids):
            OutboxEntry.objects.filter(pk__in=batch).delete()


def _get_lock(name: str, timeout: float = -1) -> FileLock:
    return FileLock(settings.LOCK_DIRECTORY / f"index-{name}.lock", timeout=timeout)


def _get_journal_path() -> Path:
    """While this file exists a rebuild is running, and each drain appends the ids that it wrote."""
    return settings.LOCK_DIRECTORY / "index-rebuild.journal"

"""Keeps the search index in step with the database: drains the outbox, and rebuilds the index."""

from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

from ingest.models import OutboxEntry, Recording
from ingest.models.outbox import record_changes
from ingest.search_backend import get_backend
from ingest.search_loader import load_document
from search.backends.base import Writer
from search.records import build_records
from search.schema import get_index_version

BATCH_SIZE = 500  # Outbox entries per commit.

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
            return _write_pending_changes()
    except Timeout:
        return 0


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
        recording_ids = list(Recording.objects.order_by("pk").values_list("pk", flat=True))
        with backend.open_writer(generation) as writer:
            for count, recording_id in enumerate(recording_ids, 1):
                _add_recordings(writer, [recording_id])
                if on_progress:
                    on_progress(count, len(recording_ids))
        with _get_lock("write"):
            # Changes that were drained during the rebuild reached only the previous generation.
            record_changes({int(line) for line in journal_path.read_bytes().split()})
            backend.activate_generation(generation)
            journal_path.unlink()
            _delete_entries(covered_entry_ids)
            _write_pending_changes()
    finally:
        journal_path.unlink(missing_ok=True)
    return len(recording_ids)


def _write_pending_changes() -> int:
    recording_count = 0
    # Later entries are left to the next call, so that a busy archive cannot prolong this one.
    entries = list(OutboxEntry.objects.order_by("recording_id").values_list("pk", "recording_id"))
    for start in range(0, len(entries), BATCH_SIZE):
        entry_ids, recording_ids = zip(*entries[start : start + BATCH_SIZE], strict=True)
        distinct_ids = sorted(set(recording_ids))
        if _get_journal_path().exists():
            with _get_journal_path().open("a", encoding="ascii") as journal:
                print(*distinct_ids, file=journal)
        with get_backend().open_writer() as writer:
            writer.delete_recordings(distinct_ids)
            _add_recordings(writer, distinct_ids)
        _delete_entries(entry_ids)
        recording_count += len(distinct_ids)
    return recording_count


def _add_recordings(writer: Writer, recording_ids: Iterable[int]) -> None:
    for recording_id in recording_ids:
        if document := load_document(recording_id):
            writer.add_recording(build_records(document))


def _delete_entries(entry_ids: Collection[int]) -> None:
    ids = list(entry_ids)
    for start in range(0, len(ids), BATCH_SIZE):
        OutboxEntry.objects.filter(pk__in=ids[start : start + BATCH_SIZE]).delete()


def _get_lock(name: str, timeout: float = -1) -> FileLock:
    return FileLock(settings.LOCK_DIRECTORY / f"index-{name}.lock", timeout=timeout)


def _get_journal_path() -> Path:
    """While this file exists a rebuild is running, and each drain appends the ids that it wrote."""
    return settings.LOCK_DIRECTORY / "index-rebuild.journal"

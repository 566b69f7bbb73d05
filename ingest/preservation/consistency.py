"""Compares the media directory and the search index with the database, without reading any master."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from django.conf import settings
from django.db import IntegrityError, connection

from ingest import storage
from ingest.access_copy import FRAME_SIZE
from ingest.formats.bagit import IGNORED_NAMES
from ingest.indexing import drain_outbox, is_index_current
from ingest.models import Access, EventOutcome, Master, OutboxEntry, Passage, Recording, Tier
from ingest.preservation.fixity import Problem
from ingest.search_backend import get_backend
from search.clauses import All, Range, Term
from search.errors import BackendError

STORAGE_DIRECTORY_NAMES = ("masters", "access")
ID_WINDOW = 5000  # Elasticsearch returns at most 10,000 hits.
MAX_LISTED_IDS = 10


def find_derivative_problems(master: Master) -> Iterator[Problem]:
    access_copy_path = storage.get_access_copy_path(master.checksum)
    subject = f"{master.original_name} of recording {master.recording.public_id}"
    for name, path in (("access copy", access_copy_path), ("peaks", storage.get_peaks_path(master.checksum))):
        if not path.is_file():
            yield Problem(EventOutcome.MISSING, f"{name} of {subject}: {path} does not exist")
        elif path == access_copy_path and path.stat().st_size != master.frame_count * FRAME_SIZE:
            yield Problem(EventOutcome.ALTERED, f"{name} of {subject}: {path} has the wrong size")


def find_orphaned_files() -> Iterator[Problem]:
    root = Path(settings.MEDIA_ROOT)
    paths = {path for name in STORAGE_DIRECTORY_NAMES for path in (root / name).rglob("*")} | {
        *root.glob("*")
    }
    for master in Master.objects.defer("findings").iterator():
        paths.difference_update(master.stored_paths)
    for path in sorted(paths):
        if path.is_file() and path.name not in IGNORED_NAMES and _is_orphaned(path):
            yield Problem(EventOutcome.ORPHANED, f"{path} belongs to no recording")


def find_database_problems() -> Iterator[Problem]:
    """Reads the whole database. A server database checks its own pages and keys."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            messages = [row[0] for row in cursor.execute("PRAGMA quick_check").fetchall() if row[0] != "ok"]
        try:
            connection.check_constraints()
        except IntegrityError as error:
            messages.append(str(error))
        yield from (Problem(EventOutcome.INCONSISTENT, f"database: {message}") for message in messages)


def find_index_problems() -> list[Problem]:
    try:
        if is_index_current():
            # A change that lands during one comparison is no fault, and does not recur in the next.
            messages = _compare_index() and _compare_index()
        else:
            messages = ["it is missing or outdated"] if Recording.objects.exists() else []
    except BackendError as error:
        messages = [str(error)]
    return [Problem(EventOutcome.INCONSISTENT, f"search index: {message}") for message in messages]


def _is_orphaned(path: Path) -> bool:
    """An ingest moves its files into place before it commits their rows, and holds this lock meanwhile."""
    checksum = path.name.partition(".")[0]
    if len(checksum) != 64 or not checksum.isalnum():
        return True
    with storage.open_staging_directory([checksum]):
        master = Master.objects.filter(checksum=checksum).first()
        return path.exists() and not (master and path in master.stored_paths)


def _compare_index() -> list[str]:
    drain_outbox()
    backend, recordings = get_backend(), Recording.objects.filter(deleted_at=None)
    stored = set(recordings.values_list("pk", "access"))
    last_id = Recording.objects.order_by("pk").values_list("pk", flat=True).last() or 0
    bounds = [*range(0, last_id + 1, ID_WINDOW), 2**62]
    indexed = {
        (pk, level)
        for level in Access.values
        for start, stop in pairwise(bounds)
        for pk in backend.search_recordings(
            All((Term("access", level), Range("recording_id", start, stop - 1))), 2 * ID_WINDOW
        ).ids
    }
    pending_ids = set(OutboxEntry.objects.values_list("recording_id", flat=True))
    absent_ids = sorted({pk for pk, _level in stored - indexed} - pending_ids)
    surplus_ids = {pk for pk, _level in indexed - stored} - pending_ids - set(absent_ids)
    messages = []
    if absent_ids:
        public_ids = recordings.filter(pk__in=absent_ids[:MAX_LISTED_IDS]).values_list("public_id", flat=True)
        messages.append(
            f"{len(absent_ids)} recording(s) are absent or outdated, such as {', '.join(public_ids)}"
        )
    if surplus_ids:
        messages.append(f"it holds {len(surplus_ids)} recording(s) that the database does not")
    passage_count = Passage.objects.filter(tier=Tier.SPEECH, recording__deleted_at=None).count()
    if not pending_ids and (indexed_count := backend.count_passages()) != passage_count:
        messages.append(f"it has {indexed_count} passage(s), and the database has {passage_count}")
    return messages

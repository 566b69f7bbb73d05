"""Compares the media directory and the search index with the database, without reading any master."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from django.conf import settings
from django.db import IntegrityError, connection

from ingest.audio import storage
from ingest.audio.access_copy import FRAME_SIZE
from ingest.formats.bagit import IGNORED_NAMES
from ingest.models import Access, EventOutcome, Master, OutboxEntry, Passage, Recording, Tier
from ingest.preservation.fixity import Problem
from ingest.retrieval.backend import get_backend
from ingest.retrieval.indexing import drain_outbox, is_index_current
from search.clauses import All, Range, Term, TermSet
from search.errors import BackendError
from search.request import MAX_RESULT_WINDOW

STORAGE_DIRECTORY_NAMES = ("masters", "access")
ID_WINDOW = 500  # Recordings that are compared at a time.
MAX_ID = 2**62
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
    stale_ids, surplus_count = set(), 0
    last_id = Recording.objects.order_by("pk").values_list("pk", flat=True).last() or 0
    for start, stop in pairwise([*range(0, last_id + 1, ID_WINDOW), MAX_ID]):
        stored_ids, differing_ids = _compare_window(start, stop - 1)
        differing_ids -= set(OutboxEntry.objects.values_list("recording_id", flat=True))
        stale_ids |= differing_ids & stored_ids
        surplus_count += len(differing_ids - stored_ids)
    messages = []
    if stale_ids:
        recordings = Recording.objects.filter(pk__in=sorted(stale_ids)[:MAX_LISTED_IDS])
        examples = ", ".join(recordings.values_list("public_id", flat=True))
        messages.append(f"{len(stale_ids)} recording(s) are absent or outdated, such as {examples}")
    if surplus_count:
        messages.append(f"it holds {surplus_count} recording(s) that the database does not")
    return messages


def _compare_window(first_id: int, last_id: int) -> tuple[set[int], set[int]]:
    """Return the stored recordings in the range, and those whose access or passages differ in the index."""
    backend, window = get_backend(), Range("recording_id", first_id, last_id)
    recordings = Recording.objects.filter(pk__range=(first_id, last_id), deleted_at=None)
    stored = set(recordings.values_list("pk", "access"))
    indexed = {
        (pk, level)
        for level in Access.values
        for pk in backend.search_recordings(All((Term("access", level), window)), ID_WINDOW + 1).ids
    }
    differing_ids = {pk for pk, _level in stored ^ indexed}
    passage_ids = defaultdict(set)
    passages = Passage.objects.filter(recording__in=recordings, tier=Tier.SPEECH)
    for pk, recording_id in passages.values_list("pk", "recording_id"):
        passage_ids[recording_id].add(pk)
    for pk, ids in passage_ids.items():
        limit = min(len(ids) + 1, MAX_RESULT_WINDOW)
        if set(backend.search_passages(TermSet("recording_id", (pk,)), limit)) != ids:
            differing_ids.add(pk)
    return {pk for pk, _level in stored}, differing_ids

"""The watched directory: queues the files that have stopped changing, and never moves them."""

import hashlib
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import transaction

from ingest.audio.storage import quote_path, unquote_path
from ingest.batch import Batch
from ingest.discovery import discover_sources, walk_directory
from ingest.jobs import job_queue
from ingest.jobs.context import JobContext
from ingest.jobs.kinds import STORE_WATCHED
from ingest.models import WatchedItem
from ingest.pipeline import IngestOptions
from ingest.reporting import JobReporter

SCAN_INTERVAL = 10
SETTLE_DURATION = 60.0  # Seconds without a change. A copy over a network can stall for a while.

# By item key, the latest signature and when it was first seen. A file's own times cannot tell, because
# copying programs preserve them.
_observations: dict[str, tuple[str, float]] = {}


def scan_watched_directory() -> None:
    """Queue each recording whose files, its transcripts included, are settled and new or changed."""
    if not settings.WATCH_DIRECTORY or not settings.WATCH_DIRECTORY.is_dir():
        return
    now, observations = time.monotonic(), {}
    queued_signatures = dict(WatchedItem.objects.values_list("key", "signature"))
    for source_paths, watched_paths in _list_items(settings.WATCH_DIRECTORY):
        key, signature = _hash_value(source_paths[0]), _compute_signature(watched_paths)
        previous_signature, first_time = _observations.get(key, ("", now))
        observations[key] = (signature, first_time if signature == previous_signature else now)
        is_settled = signature == previous_signature and now - first_time >= SETTLE_DURATION
        if is_settled and signature != queued_signatures.get(key):
            _queue_item(key, signature, source_paths, watched_paths)
    _observations.clear()
    _observations.update(observations)


def store_watched_files(context: JobContext) -> str:
    parameters, reporter = context.job.parameters, JobReporter(context)
    if _compute_signature(list(map(unquote_path, parameters["watched_paths"]))) != parameters["signature"]:
        WatchedItem.objects.filter(signature=parameters["signature"]).delete()
        return "the files changed after they were queued, and are ingested once they settle again"
    language = settings.WATCH_LANGUAGE
    options = IngestOptions(default_language=language) if language else IngestOptions()
    Batch(list(map(unquote_path, parameters["paths"])), options, reporter).store_groups()
    return reporter.conclude_job()


def _list_items(directory: Path) -> Iterator[tuple[list[Path], list[Path]]]:
    """Yield the paths to ingest together, and the files that must have settled."""
    discovery = discover_sources([directory], settings.MEDIA_ROOT)
    for group in discovery.groups:
        yield [source.path for source in group.sources], group.list_paths()
    for path in discovery.bag_paths:
        yield [path], list(walk_directory(path, settings.MEDIA_ROOT, []))


@transaction.atomic
def _queue_item(key: str, signature: str, source_paths: list[Path], watched_paths: list[Path]) -> None:
    WatchedItem.objects.update_or_create(key=key, defaults={"signature": signature})
    parameters = {
        "name": source_paths[0].name.encode("utf-8", "replace").decode("utf-8"),
        "paths": list(map(quote_path, source_paths)),
        "watched_paths": list(map(quote_path, watched_paths)),
        "signature": signature,
    }
    size = sum(state[0] for path in source_paths if (state := _read_state(path)))
    job_queue.enqueue_job(STORE_WATCHED, parameters=parameters, total=size)


def _compute_signature(paths: Sequence[Path]) -> str:
    return _hash_value([(os.fspath(path), _read_state(path)) for path in paths])


def _read_state(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_size, status.st_mtime_ns
    return None


def _hash_value(value: object) -> str:
    return hashlib.sha256(ascii(value).encode("ascii")).hexdigest()

"""Finds referenced masters that have moved, by their checksums."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from django.conf import settings
from django.db import transaction

from ingest.audio.storage import compute_checksum
from ingest.discovery import walk_directory
from ingest.errors import ArchiveError
from ingest.jobs import job_queue
from ingest.jobs.kinds import ALIGN, TRANSCRIBE
from ingest.models import JobStatus, Master, User
from ingest.models.audit import record_action


def list_offline_masters() -> list[Master]:
    masters = Master.objects.filter(is_referenced=True).select_related("recording").defer("findings")
    return [master for master in masters.order_by("pk") if master.is_offline]


def check_online(master: Master) -> None:
    if master.is_offline:
        raise ArchiveError(
            f"the master {master.path} is offline; connect its disk, "
            "or run `raadi relink DIRECTORY` if it moved"
        )


def relink_masters(paths: Iterable[Path], errors: list[str], user: User | None = None) -> Iterator[Master]:
    """Yield each offline master that is found under `paths`, whatever its name is now.

    Only files of an offline master's size are read. Unreadable paths are appended to `errors`.
    """
    masters_by_size: dict[int, dict[str, Master]] = defaultdict(dict)
    for master in list_offline_masters():
        masters_by_size[master.byte_count][master.checksum] = master
    for root in paths:
        for path in walk_directory(root, settings.RAADI_HOME, errors) if root.is_dir() else [root]:
            try:
                candidates = masters_by_size.get(path.stat().st_size)
                found_master = candidates.pop(compute_checksum(path), None) if candidates else None
            except OSError as error:
                errors.append(f"{path}: {error.strerror}")
                continue
            if found_master:
                relink_master(found_master, path, user)
                yield found_master


@transaction.atomic
def relink_master(master: Master, path: Path, user: User | None) -> None:
    """`path` must have the master's checksum. Jobs that failed while it was offline are queued again."""
    master.source_path = path
    master.save(update_fields=["quoted_source_path"])
    record_action(user, "relink_master", master.recording, name=master.original_name)
    for job in master.recording.jobs.filter(kind__in=(TRANSCRIBE, ALIGN), status=JobStatus.FAILED):
        job_queue.requeue_job(job)

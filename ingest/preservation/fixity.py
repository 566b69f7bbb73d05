"""Checks masters against their checksums, and logs an event per check."""

import datetime
from collections.abc import Callable
from typing import Any, NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from ingest.description.metadata import clean_characters
from ingest.formats.bagit import compute_digests
from ingest.models import EventKind, EventOutcome, Master, PreservationEvent

CHECK_INTERVAL = datetime.timedelta(days=90)


class Problem(NamedTuple):
    outcome: EventOutcome
    description: str


def list_masters() -> QuerySet[Any]:
    """Return every master, the longest unchecked first, with `checked_at` and `last_outcome`.

    Ingest verifies its copy, so a master without a check counts from its recording's creation.
    """
    checks = PreservationEvent.objects.filter(master=OuterRef("pk"), kind=EventKind.FIXITY_CHECK)
    latest = checks.order_by("-created_at", "-pk")[:1]
    return (
        Master.objects.select_related("recording")
        .annotate(
            checked_at=Coalesce(Subquery(latest.values("created_at")), "recording__created_at"),
            last_outcome=Subquery(latest.values("outcome")),
        )
        .order_by("checked_at", "pk")
    )


def check_master(
    master: Master, on_progress: Callable[[int], None] = lambda byte_count: None
) -> Problem | None:
    """Read the whole file. `on_progress` receives the size of each block."""
    problem = inspect_master(master)
    if problem is None:
        try:
            checksum = compute_digests(master.path, ["sha256"], on_progress)["sha256"]
            if checksum != master.checksum:
                problem = _describe_problem(master, EventOutcome.ALTERED, f"has SHA-256 {checksum}")
        except OSError as error:
            problem = _describe_problem(master, EventOutcome.UNREADABLE, f"cannot be read ({error.strerror})")
    PreservationEvent.objects.create(
        master=master,
        kind=EventKind.FIXITY_CHECK,
        outcome=problem.outcome if problem else EventOutcome.OK,
        details={"problem": problem.description} if problem else {},
    )
    return problem


def inspect_master(master: Master) -> Problem | None:
    """Find what shows without reading the file."""
    if master.is_offline:
        return _describe_problem(
            master, EventOutcome.OFFLINE, "is not reachable; connect its disk or relink it"
        )
    try:
        byte_count = master.path.stat().st_size
    except FileNotFoundError:
        return _describe_problem(master, EventOutcome.MISSING, "does not exist")
    except OSError as error:
        return _describe_problem(master, EventOutcome.UNREADABLE, f"cannot be read ({error.strerror})")
    if byte_count != master.byte_count:
        return _describe_problem(
            master, EventOutcome.ALTERED, f"has {byte_count} bytes, not {master.byte_count}"
        )
    return None


def is_check_due(master: Any) -> bool:
    """`master` comes from `list_masters`. Before its time, only a visible change makes a check due."""
    if master.checked_at < timezone.now() - CHECK_INTERVAL:
        return True
    if problem := inspect_master(master):
        return problem.outcome != master.last_outcome
    if master.last_outcome in (None, EventOutcome.OK):
        return False
    is_rewritten = master.path.stat().st_mtime > master.checked_at.timestamp()
    return is_rewritten or master.last_outcome != EventOutcome.ALTERED


def _describe_problem(master: Master, outcome: EventOutcome, cause: str) -> Problem:
    subject = f"master {master.original_name} of recording {master.recording.public_id}"
    return Problem(outcome, clean_characters(f"{subject}: {master.path} {cause}"))

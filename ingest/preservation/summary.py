"""The state of the archive's files, as the latest checks found it."""

import datetime
from collections import Counter
from dataclasses import dataclass

from ingest.models import EventKind, EventOutcome, PreservationEvent
from ingest.preservation.fixity import list_masters
from ingest.preservation.verification import get_latest_archive_check

MAX_LISTED_PROBLEMS = 10


@dataclass(frozen=True, slots=True)
class FixitySummary:
    last_checked_at: datetime.datetime | None
    master_count: int
    checked_count: int  # Masters that were read again since their ingest.
    problem_counts: list[tuple[str, int]]  # By translated label.
    problems: list[str]  # The first few.

    @property
    def is_healthy(self) -> bool:
        return not self.problem_counts


def summarize_fixity() -> FixitySummary:
    """Reads the event log only, and no file."""
    outcomes = dict(list_masters().order_by().values_list("pk", "last_outcome"))
    faulty_ids = [pk for pk, outcome in outcomes.items() if outcome not in (None, EventOutcome.OK)]
    counts = Counter(outcomes[pk] for pk in faulty_ids)
    checks = PreservationEvent.objects.filter(kind=EventKind.FIXITY_CHECK)
    problems = [
        checks.filter(master=pk).latest("created_at", "pk").details.get("problem", "")
        for pk in faulty_ids[:MAX_LISTED_PROBLEMS]
    ]
    if archive_check := get_latest_archive_check():
        counts.update(archive_check.details["counts"])
        problems += archive_check.details["problems"]
    return FixitySummary(
        archive_check.created_at if archive_check else None,
        len(outcomes),
        sum(outcome is not None for outcome in outcomes.values()),
        [(str(outcome.label), counts[outcome]) for outcome in EventOutcome if counts[outcome]],
        problems[:MAX_LISTED_PROBLEMS],
    )

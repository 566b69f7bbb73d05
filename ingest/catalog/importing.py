"""Applies an import plan to the archive in one transaction."""

from collections import defaultdict

from django.db import transaction

from ingest.administration.recording_updates import update_recordings
from ingest.bulk_rows import update_columns
from ingest.catalog.access_changes import AUDIT_ACTION
from ingest.catalog.planning import ImportPlan, Outcome, PlannedRow
from ingest.description.cataloging import apply_metadata_in_bulk, insert_recordings
from ingest.models import User
from ingest.models.audit import record_action


@transaction.atomic
def apply_plan(plan: ImportPlan, user: User | None, file_name: str) -> None:
    """Give every imported row its recording. The rows' audio files are the caller's to ingest."""
    new_rows = [row for row in plan.rows if row.outcome == Outcome.NEW]
    for row, recording in zip(
        new_rows, insert_recordings([row.changes for row in new_rows], user), strict=True
    ):
        row.recording = recording
    updated_rows = (row for row in plan.rows if row.outcome == Outcome.UPDATED)
    apply_metadata_in_bulk([(row.recording, row.changes) for row in updated_rows if row.recording], user)
    rows = [row for row in plan.rows if row.is_imported]
    _store_expected_file_names(rows)
    recordings_by_access = defaultdict(list)
    for row in rows:
        if row.changes_access and row.recording:
            recordings_by_access[row.access].append(row.recording)
    for (level, embargo_until), recordings in recordings_by_access.items():
        update_recordings(recordings, user, AUDIT_ACTION, access=level, embargo_until=embargo_until)
    counts = plan.count_outcomes()
    if Outcome.NEW in counts or Outcome.UPDATED in counts:
        record_action(
            user, "import_catalog", None, file=file_name, **{key.value: counts[key] for key in counts}
        )


def _store_expected_file_names(rows: list[PlannedRow]) -> None:
    """With these names, audio that arrives without the catalog still finds its record."""
    recordings = []
    for row in rows:
        names = list(row.entry.file_names)
        is_awaited = row.outcome == Outcome.NEW or not row.has_audio
        if row.recording and names and is_awaited and names != row.recording.expected_file_names:
            row.recording.expected_file_names = names
            recordings.append(row.recording)
    update_columns(recordings, ["expected_file_names"])

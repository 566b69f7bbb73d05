"""Works out what importing each row of a catalog would do, without changing the archive."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import PureWindowsPath

from django.db import models
from django.utils.translation import gettext_lazy as _

from ingest.audio.storage import compute_checksum
from ingest.catalog.access_changes import PRIVATE_RULE, choose_access, load_protected_ids
from ingest.catalog.row_matching import RowMatch, match_rows
from ingest.description.cataloging import find_changed_values, load_metadata
from ingest.description.metadata import MAX_NAME_LENGTH, Metadata, Person, clean_metadata, clean_value
from ingest.description.terms import split_into_batches
from ingest.discovery import Source
from ingest.formats.catalog.access_cells import AccessRule
from ingest.formats.catalog.entries import CatalogEntry
from ingest.models import Access, Recording, TranscriptStatus

PLANNING_FIELDS = (
    "public_id",
    "title",
    "access",
    "embargo_until",
    "transcript_status",
    "deleted_at",
    "expected_file_names",
)


class Outcome(models.TextChoices):
    NEW = "new", _("New")
    UPDATED = "updated", _("Updated")
    UNCHANGED = "unchanged", _("Unchanged")
    SKIPPED = "skipped", _("Skipped")
    ERROR = "error", _("Error")


@dataclass(slots=True)
class PlannedRow:
    entry: CatalogEntry
    sources: list[Source]
    recording: Recording | None
    outcome: Outcome = Outcome.ERROR
    changes: Metadata = field(default_factory=Metadata)  # States only the fields that change.
    access: AccessRule = PRIVATE_RULE
    changes_access: bool = False
    access_note: str = ""  # Why the access is not what the row or the request asks for.

    @property
    def title(self) -> str:
        return (
            self.changes.title
            or self.entry.metadata.title
            or (self.recording.title if self.recording else "")
        )

    @property
    def is_imported(self) -> bool:
        return self.outcome not in (Outcome.SKIPPED, Outcome.ERROR)

    @property
    def has_audio(self) -> bool:
        is_stored = self.recording and self.recording.transcript_status != TranscriptStatus.NOT_DIGITIZED
        return bool(self.sources or is_stored)

    def list_notes(self) -> list[str]:
        if self.outcome == Outcome.ERROR:
            return [self.entry.error]
        changed_names = [*self.changes.get_stated_values(), *["access"] * self.changes_access]
        notes = [f"changes {', '.join(changed_names)}"] if self.outcome == Outcome.UPDATED else []
        if self.access_note:
            notes.append(f"access stays {self.access.level}: {self.access_note}")
        return notes + self.entry.notices


@dataclass(frozen=True, slots=True)
class ImportPlan:
    rows: list[PlannedRow]
    unmatched_sources: list[Source]

    def count_outcomes(self) -> dict[Outcome, int]:
        counts = Counter(row.outcome for row in self.rows)
        return {outcome: counts[outcome] for outcome in Outcome if counts[outcome]}


def plan_import(
    entries: Sequence[CatalogEntry],
    sources: Sequence[Source] = (),
    *,
    publish: bool = False,
    defaults: Metadata | None = None,
) -> ImportPlan:
    """`defaults` fill the fields that neither a row nor its stored recording has."""
    matches = match_rows(entries, sources)
    default_values = clean_metadata(defaults or Metadata()).get_stated_values()
    stored = load_metadata([match.recording_id for match in matches if match.recording_id])
    stored |= _match_identical_rows(matches)
    recordings: dict[int | None, Recording] = {}
    for batch in split_into_batches(list(stored)):
        recordings |= {
            item.pk: item for item in Recording.objects.filter(pk__in=batch).only(*PLANNING_FIELDS)
        }
    protected_ids = load_protected_ids() if publish else set()
    rows = [PlannedRow(match.entry, match.sources, recordings.get(match.recording_id)) for match in matches]
    for row in rows:
        recording = row.recording
        if recording and recording.deleted_at:
            row.outcome = Outcome.SKIPPED
            row.entry.notices.append("its recording is deleted; restore it to import this row")
        elif not row.entry.error:
            current = AccessRule(recording.access, recording.embargo_until) if recording else PRIVATE_RULE
            is_protected = bool(recording and recording.pk in protected_ids)
            row.access, row.access_note = choose_access(
                row.entry.access, current, publish=publish, is_protected=is_protected
            )
            if row.access.level == Access.PUBLIC and not publish and _adds_audio(row):
                row.access = AccessRule(Access.CATALOG_ONLY.value)
                row.entry.notices.append("its new audio is not published, so it becomes catalog only")
            row.changes_access = row.access != current
            _plan_metadata(row, stored[recording.pk] if recording else None, default_values)
    matched_sources = {source for row in rows for source in row.sources}
    return ImportPlan(rows, [source for source in sources if source not in matched_sources])


def _adds_audio(row: PlannedRow) -> bool:
    if not (row.recording and row.sources):
        return False
    checksums = set(row.recording.masters.values_list("checksum", flat=True))
    files = (source.path for source in row.sources if source.path.is_file())
    return any(not checksums or compute_checksum(path) not in checksums for path in files)


def _plan_metadata(row: PlannedRow, stored: Metadata | None, default_values: dict[str, object]) -> None:
    metadata = row.entry.metadata
    for name, value in default_values.items():
        if getattr(metadata, name) is None and not (stored and getattr(stored, name)):
            metadata = replace(metadata, **{name: value})  # type: ignore[arg-type]
    if stored is not None:
        row.changes = Metadata(**find_changed_values(stored, _merge_metadata(stored, metadata)))
        is_changed = row.changes_access or row.changes.get_stated_values()
        row.outcome = Outcome.UPDATED if is_changed else Outcome.UNCHANGED
    elif title := metadata.title or _choose_title(row.entry):
        row.changes = metadata if metadata.title else replace(metadata, title=title)
        row.outcome = Outcome.NEW
    else:
        row.entry.error = "the row has no title, identifier or file name"


def _choose_title(entry: CatalogEntry) -> str:
    metadata = entry.metadata
    stems = (PureWindowsPath(name).stem for name in entry.file_names)
    candidates = (
        *(metadata.other_titles or {}).values(),
        *(metadata.series or ()),
        metadata.identifier,
        *stems,
    )
    return clean_value("identifier", next(filter(None, candidates), "")[:MAX_NAME_LENGTH])


def _merge_metadata(stored: Metadata, metadata: Metadata) -> Metadata:
    """A row replaces only the titles, extra fields and roles for which it has a cell."""
    values = metadata.get_stated_values()
    for name in ("other_titles", "extra_fields"):
        if name in values:
            values[name] = getattr(stored, name) | values[name]
    if metadata.people:
        values["people"] = _merge_people(stored.people or (), metadata.people)
    return Metadata(**values)


def _merge_people(stored: tuple[Person, ...], stated: tuple[Person, ...]) -> tuple[Person, ...]:
    roles = {person.role for person in stated}
    kept = tuple(person for person in stored if person.role not in roles)
    # A name without a role adds nothing to the same name with one.
    kept_names = {person.name for person in kept}
    merged = kept + tuple(
        item for item in stated if item.role or item in stored or item.name not in kept_names
    )
    return stored if set(merged) == set(stored) else merged


def _match_identical_rows(matches: Sequence[RowMatch]) -> dict[int, Metadata]:
    """A row with no key is a stored recording only if it would change nothing, so it overwrites none."""
    pending = [
        match
        for match in matches
        if match.recording_id is None and not (match.sources or match.entry.metadata.identifier)
    ]
    titles = [match.entry.metadata.title or _choose_title(match.entry) for match in pending]
    matched_ids = {match.recording_id for match in matches}
    title_set = set(titles)
    rows = Recording.objects.filter(identifier="").values_list("pk", "title") if pending else []
    stored = load_metadata([pk for pk, title in rows if title in title_set and pk not in matched_ids])
    candidates: dict[object, dict[int, Metadata]] = defaultdict(dict)
    for pk, metadata in stored.items():
        candidates[metadata.title, metadata.date, metadata.description][pk] = metadata
    for match, title in zip(pending, titles, strict=True):
        metadata = match.entry.metadata
        similar = candidates[title, metadata.date or "", metadata.description or ""]
        for pk, candidate in similar.items():
            if not find_changed_values(candidate, _merge_metadata(candidate, metadata)):
                match.recording_id = pk
                del similar[pk]
                break
    return stored

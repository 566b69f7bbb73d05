"""Reads and changes the descriptive metadata of recordings, one at a time or in bulk."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any

from django.db import transaction

from asr.model_selection import PRIMARY_LANGUAGE, UNDETERMINED_LANGUAGE
from ingest.bulk_rows import insert_rows, update_columns
from ingest.description.metadata import Metadata, Person, clean_metadata, clean_value
from ingest.description.terms import replace_terms_in_bulk, split_into_batches
from ingest.errors import MetadataError
from ingest.models import AuditEntry, Collection, Recording, RecordingTerm, TermKind, TranscriptStatus, User
from ingest.models.outbox import OutboxEntry, record_changes
from ingest.modifications import stamp_new_recordings
from ingest.transcription import change_language

DEFAULT_LANGUAGE = PRIMARY_LANGUAGE  # Describes a recording until its language is given or detected.
TERM_FIELDS = {
    TermKind.SERIES: "series",
    TermKind.PERSON: "people",
    TermKind.GENRE: "genres",
    TermKind.SUBJECT: "subjects",
    TermKind.PLACE: "places",
}
COLUMN_FIELDS = (
    "identifier",
    "title",
    "other_titles",
    "description",
    "language",
    "other_languages",
    "date",
    "rights",
    "source_carrier",
    "extra_fields",
)

FieldValues = dict[str, Any]


def read_metadata(recording: Recording) -> Metadata:
    """Return the stored metadata, with every field stated."""
    return read_metadata_in_bulk([recording])[recording.pk]


def read_metadata_in_bulk(recordings: Iterable[Recording]) -> dict[int, Metadata]:
    return load_metadata([recording.pk for recording in recordings])


def load_metadata(recording_ids: Sequence[int]) -> dict[int, Metadata]:
    """Return the stored metadata by primary key, in two queries per batch of ids."""
    values_by_id: dict[int, FieldValues] = {}
    for batch in split_into_batches(recording_ids):
        rows = Recording.objects.filter(pk__in=batch).values_list("pk", "collection__name", *COLUMN_FIELDS)
        for pk, collection, *columns in rows:
            values = values_by_id[pk] = dict(zip(COLUMN_FIELDS, columns, strict=True))
            values.update(dict.fromkeys(TERM_FIELDS.values(), ()))
            values.update(collection=collection or "", other_languages=tuple(values["other_languages"]))
        links = RecordingTerm.objects.filter(recording_id__in=batch)
        for pk, kind, name, role in links.values_list("recording_id", "term__kind", "term__name", "role"):
            if pk in values_by_id:  # Another process may have created the recording between the queries.
                item = Person(name, role) if kind == TermKind.PERSON else name
                values_by_id[pk][TERM_FIELDS[kind]] += (item,)  # type: ignore[index]
    return {pk: Metadata(**values) for pk, values in values_by_id.items()}


def apply_metadata(recording: Recording, metadata: Metadata, user: User | None) -> list[str]:
    """Validate and store the stated fields, and return the names of those that changed."""
    return apply_metadata_in_bulk([(recording, metadata)], user)[0]


@transaction.atomic
def apply_metadata_in_bulk(edits: Sequence[tuple[Recording, Metadata]], user: User | None) -> list[list[str]]:
    """Apply every edit or, on MetadataError, none. Return each edit's changed field names."""
    stored = read_metadata_in_bulk(recording for recording, _metadata in edits)
    changes: dict[Recording, FieldValues] = defaultdict(dict)
    changed_names, audit_entries = [], []
    for recording, metadata in edits:
        previous = stored[recording.pk]
        values = find_changed_values(previous, clean_metadata(metadata))
        changed_names.append(list(values))
        if values:
            stored[recording.pk] = replace(previous, **values)
            changes[recording].update(values)
            details = {"changes": {name: [getattr(previous, name), value] for name, value in values.items()}}
            audit_entries.append((recording.pk, details))
    _update_recordings(changes)
    insert_rows(AuditEntry(user=user, action="edit_metadata"), ["recording", "details"], audit_entries)
    return changed_names


def fill_empty_metadata(recording: Recording, metadata: Metadata, user: User | None = None) -> list[str]:
    """Store the valid values of a source that is less reliable than a librarian, in empty fields only."""
    stored = read_metadata(recording)
    values = {}
    for name, value in metadata.get_stated_values().items():
        if isinstance(value, dict):
            value = value | getattr(stored, name)
        elif getattr(stored, name):
            continue
        try:
            values[name] = clean_value(name, value)
        except MetadataError:
            continue
    return apply_metadata(recording, Metadata(**values), user)


def create_recordings(descriptions: Sequence[Metadata], user: User | None) -> list[Recording]:
    """Create a private record without audio for each description. The title is required."""
    return insert_recordings([clean_metadata(metadata) for metadata in descriptions], user)


@transaction.atomic
def insert_recordings(descriptions: Sequence[Metadata], user: User | None) -> list[Recording]:
    """Like `create_recordings`, for descriptions that `clean_metadata` has returned."""
    value_sets = [metadata.get_stated_values() for metadata in descriptions]
    if not all("title" in values for values in value_sets):
        raise MetadataError("title must not be empty", "title")
    collections = _resolve_collections(value_sets)
    recordings = []
    for values in value_sets:
        recording = Recording(
            language=DEFAULT_LANGUAGE, detects_language=True, transcript_status=TranscriptStatus.NOT_DIGITIZED
        )
        _assign_columns(recording, values, collections)
        recordings.append(recording)
    _insert_instances(recordings)
    _store_terms(zip(recordings, value_sets, strict=True), is_new=True)
    id_rows = [(recording.pk,) for recording in recordings]
    insert_rows(AuditEntry(user=user, action="create_recording"), ["recording"], id_rows)
    insert_rows(OutboxEntry(keeps_text=True), ["recording_id"], id_rows)
    stamp_new_recordings([recording.pk for recording in recordings])
    return recordings


def find_changed_values(stored: Metadata, metadata: Metadata) -> FieldValues:
    return {
        name: value for name, value in metadata.get_stated_values().items() if value != getattr(stored, name)
    }


def _insert_instances(recordings: list[Recording]) -> None:
    template = Recording(transcript_status=TranscriptStatus.NOT_DIGITIZED)
    names = ("public_id", "collection_id", "earliest_date", "latest_date", "detects_language", *COLUMN_FIELDS)
    insert_rows(template, names, map(attrgetter(*names), recordings))
    for batch in split_into_batches(recordings):
        rows = Recording.objects.filter(public_id__in=[recording.public_id for recording in batch])
        ids = dict(rows.values_list("public_id", "pk"))
        for recording in batch:
            recording.pk, recording.created_at = ids[recording.public_id], template.created_at
            recording._state.adding, recording._state.db = False, rows.db


def _update_recordings(changes: dict[Recording, FieldValues]) -> None:
    collections = _resolve_collections(changes.values())
    recordings_by_columns = defaultdict(list)
    for recording, values in changes.items():
        if "language" in values and recording.transcript_status != TranscriptStatus.NOT_DIGITIZED:
            change_language(recording, values["language"])
        if column_names := _assign_columns(recording, values, collections):
            recordings_by_columns[column_names].append(recording)
        getattr(recording, "_prefetched_objects_cache", {}).pop("term_links", None)
    for column_names, recordings in recordings_by_columns.items():
        update_columns(recordings, column_names)
    _store_terms(changes.items(), is_new=False)
    record_changes((recording.pk for recording in changes), keeps_text=True)


def _assign_columns(
    recording: Recording, values: FieldValues, collections: dict[str, Collection]
) -> tuple[str, ...]:
    """Set the attributes of `recording`, and return the names of the model fields that were set."""
    names = [name for name in COLUMN_FIELDS if name in values]
    if "language" in values:
        recording.detects_language = values["language"] == UNDETERMINED_LANGUAGE
        if recording.detects_language:
            names.remove("language")
    for name in names:
        setattr(recording, name, list(values[name]) if name == "other_languages" else values[name])
    if "language" in values:
        names.append("detects_language")
    if "collection" in values:
        recording.collection = collections.get(values["collection"])
        names.append("collection")
    if "date" in values:
        recording.derive_date_range()
        names += ["earliest_date", "latest_date"]
    return tuple(names)


def _resolve_collections(value_sets: Iterable[FieldValues]) -> dict[str, Collection]:
    names = dict.fromkeys(values["collection"] for values in value_sets if values.get("collection"))
    return {name: Collection.objects.get_or_create(name=name)[0] for name in names}


def _store_terms(changes: Iterable[tuple[Recording, FieldValues]], *, is_new: bool) -> None:
    changes = list(changes)
    for kind, name in TERM_FIELDS.items():
        links = {item.pk: list(_list_links(values[name])) for item, values in changes if name in values}
        replace_terms_in_bulk(kind, links, is_new=is_new)


def _list_links(items: Iterable[Person | str]) -> Iterator[tuple[str, str]]:
    return ((item, "") if isinstance(item, str) else item for item in items)

"""Adds, replaces or removes one metadata value on many recordings."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from ingest.administration.recording_updates import apply_in_batches
from ingest.description.cataloging import TERM_FIELDS, apply_metadata_in_bulk, read_metadata_in_bulk
from ingest.description.metadata import Metadata, Person, clean_value
from ingest.models import Recording, User

MULTIVALUED_FIELDS = (*TERM_FIELDS.values(), "other_languages")


class Operation(StrEnum):
    ADD = "add"  # A single-valued field is set only where it is empty.
    REPLACE = "replace"  # An empty value clears the field.
    REMOVE = "remove"


def edit_recordings(
    recordings: Sequence[Recording], field_name: str, operation: Operation, text: str, user: User | None
) -> int:
    """Return the number of recordings that changed. Raise MetadataError for an invalid `text`."""
    value: Any = text
    if field_name in MULTIVALUED_FIELDS:
        value = (Person(text) if field_name == "people" else text,)
    value = clean_value(field_name, value)

    def edit_batch(batch: Sequence[Recording]) -> int:
        stored = read_metadata_in_bulk(batch)
        edits = []
        for recording in batch:
            previous = getattr(stored[recording.pk], field_name)
            edits.append((recording, Metadata(**{field_name: _apply_operation(operation, previous, value)})))
        return sum(map(bool, apply_metadata_in_bulk(edits, user)))

    return apply_in_batches(recordings, edit_batch)


def _apply_operation(operation: Operation, previous: Any, value: Any) -> Any:
    if operation == Operation.REPLACE:
        return value
    if isinstance(previous, str):
        if operation == Operation.ADD:
            return previous or value
        return "" if previous == value else previous
    names = set(map(_get_name, value))
    if operation == Operation.ADD:
        return previous if names & set(map(_get_name, previous)) else previous + value
    return tuple(item for item in previous if _get_name(item) not in names)


def _get_name(item: Person | str) -> str:
    return item.name if isinstance(item, Person) else item

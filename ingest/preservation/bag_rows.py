"""Converts a recording's database rows to the JSON of a bag, and back."""

import datetime
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, TypeVar

from django.db import models

from ingest.description.cataloging import COLUMN_FIELDS
from ingest.models import AuditEntry, Chapter, HitJudgment, Recording, Redaction, Suggestion, User

BAG_FORMAT = 1
ARCHIVE_FILE_NAME = "raadi-archive.json"
RECORDINGS_DIRECTORY = "recordings"
RECORDING_FILE_NAME = "recording.json"
PASSAGES_FILE_NAME = "passages.json"
# Rows that refer only to their recording and to accounts, by their key in recording.json.
SIMPLE_MODELS: dict[str, type[Any]] = {
    "redactions": Redaction,
    "chapters": Chapter,
    "suggestions": Suggestion,
    "hit_judgments": HitJudgment,
    "audit_log": AuditEntry,
}
# Metadata is written as one value, and the others describe this archive's disks.
OMITTED_FIELDS: dict[type[models.Model], tuple[str, ...]] = {
    Recording: (*COLUMN_FIELDS, "earliest_date", "latest_date")
}
OMITTED_NAMES = ("quoted_source_path", "sibling_key", "is_referenced")

Model = TypeVar("Model", bound=models.Model)


class RowSerializer:
    """Covers every field but keys, so a new field needs no change here. An account is its user name."""

    def __init__(self) -> None:
        self._usernames = dict(User.objects.values_list("pk", "username"))

    def serialize_row(self, row: models.Model) -> dict[str, Any]:
        values = {}
        for field in _list_fields(type(row)):
            value = getattr(row, field.attname)
            if field.is_relation:
                value = self._usernames.get(value)
            values[field.name] = value.isoformat() if isinstance(value, datetime.date) else value
        return values

    def serialize_rows(self, rows: Iterable[models.Model]) -> list[dict[str, Any]]:
        return [self.serialize_row(row) for row in rows]


def build_row(model: type[Model], values: Mapping[str, Any], **relations: Any) -> Model:
    row = model(**relations)
    assign_fields(row, values)
    return row


def assign_fields(row: models.Model, values: Mapping[str, Any]) -> None:
    """Raise ValidationError for a value that its field does not allow."""
    for field in _list_fields(type(row)):
        if field.name not in values:
            continue
        value = values[field.name]
        if field.is_relation:
            value = value and _resolve_account(value)
        elif value is not None or not field.null:
            value = field.clean(value, row) if value not in ("", [], {}) else field.to_python(value)
        setattr(row, field.name, value)


def _resolve_account(username: str) -> User:
    """An author without an account here gets one that cannot log in."""
    User._meta.get_field("username").clean(username, None)
    return User.objects.get_or_create(username=username, defaults={"is_active": False, "password": "!"})[0]


@cache
def _list_fields(model: type[models.Model]) -> list[Any]:
    omitted_names = (*OMITTED_FIELDS.get(model, ()), *OMITTED_NAMES)
    return [
        field
        for field in model._meta.fields
        if not field.primary_key and field.name not in omitted_names and field.related_model in (None, User)
    ]

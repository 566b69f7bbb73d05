"""Writes thousands of rows with one prepared statement.

QuerySet.bulk_create compiles SQL for every value, which takes most of a catalog import's time, and
bulk_update builds a CASE branch per row and column.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from django.db import models, transaction

Converter = Callable[[Any], Any]


def insert_rows(template: models.Model, field_names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Each row has the values of `field_names`. The other columns take those of the unsaved `template`."""
    database = transaction.get_connection()
    fields = _get_fields(type(template), field_names)
    constant_fields = [item for item in template._meta.fields if item not in fields and not item.primary_key]
    constants = [item.get_db_prep_save(item.pre_save(template, True), database) for item in constant_fields]
    columns = [database.ops.quote_name(item.column) for item in (*fields, *constant_fields)]
    placeholders = ", ".join(["%s"] * len(columns))
    with database.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {template._meta.db_table} ({', '.join(columns)}) VALUES ({placeholders})",
            [(*row, *constants) for row in _convert_rows(fields, rows)],
        )


def update_columns(instances: Sequence[models.Model], field_names: Sequence[str]) -> None:
    """Store `field_names` of `instances`, which share one model. No signal is sent."""
    if not instances:
        return
    database, options = transaction.get_connection(), instances[0]._meta
    fields = _get_fields(type(instances[0]), [*field_names, "id"])
    assignments = ", ".join(f"{database.ops.quote_name(item.column)} = %s" for item in fields[:-1])
    rows = ([getattr(instance, item.attname) for item in fields] for instance in instances)
    with database.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {options.db_table} SET {assignments} WHERE id = %s", _convert_rows(fields, rows)
        )


def _get_fields(model: type[models.Model], names: Sequence[str]) -> list[Any]:
    return [model._meta.get_field(name) for name in names]


def _convert_rows(fields: Sequence[Any], rows: Iterable[Sequence[Any]]) -> list[Sequence[Any]]:
    columns: list[Iterable[Any]] = list(zip(*rows, strict=True))
    for index, field in enumerate(fields if columns else ()):
        if converter := _get_converter(field):
            columns[index] = map(converter, columns[index])
    return list(zip(*columns, strict=True))


def _get_converter(field: Any) -> Converter | None:
    """Drivers take text and integers as they are."""
    if field.is_relation or isinstance(field, models.CharField | models.TextField | models.IntegerField):
        return None
    database = transaction.get_connection()
    return lambda value: field.get_db_prep_save(value, database)

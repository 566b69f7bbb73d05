"""Encodes several values in one cell, and assembles a table from records whose columns differ."""

import re
from collections.abc import Iterable, Mapping, Sequence

from asr.tables import Row, Table
from ingest.errors import CatalogError

MAX_ROW_COUNT = 200_000
MAX_COLUMN_COUNT = 500
# A comma does not separate values, because it occurs in names such as "Carroll, Nora".
SEPARATOR = re.compile(r"(?<!\\)[;|؛]|\n")
ESCAPED_SEPARATOR = re.compile(r"\\([;|؛])")

Record = Mapping[str, str]  # Cells by header.


def split_values(cell: str) -> list[str]:
    values = SEPARATOR.split(cell)
    if "\\" in cell:
        values = [ESCAPED_SEPARATOR.sub(r"\1", value) for value in values]
    return [value for item in values if (value := item.strip())]


def join_values(values: Iterable[str]) -> str:
    escaped = (re.sub(r"[;|؛]", r"\\\g<0>", " ".join(value.split())) for value in values)
    # The space keeps a final backslash from escaping the separator.
    return "; ".join(value + " " * value.endswith("\\") for value in escaped if value)


def check_table_size(row_count: int, column_count: int) -> None:
    if row_count > MAX_ROW_COUNT or column_count > MAX_COLUMN_COUNT:
        raise CatalogError(
            f"the table has {row_count:,} rows and {column_count} columns; "
            f"the limits are {MAX_ROW_COUNT:,} and {MAX_COLUMN_COUNT}"
        )


def tabulate_records(records: Sequence[Record], first_headers: Sequence[str] = ()) -> Table:
    """Rows are numbered from 1, as the records of an XML file are counted."""
    used_headers = (header for record in records for header, cell in record.items() if cell)
    headers = list(dict.fromkeys([*first_headers, *used_headers]))
    check_table_size(len(records), len(headers))
    rows = [
        Row(number, [record.get(header, "") for header in headers])
        for number, record in enumerate(records, 1)
    ]
    return Table(Row(0, headers), rows)

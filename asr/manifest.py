"""Reading manifests: tables of audio clips with their sentences."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from asr.errors import ManifestError
from asr.tables import Row, parse_table
from asr.text_files import decode_text

REQUIRED_COLUMNS = ("path", "sentence")


@dataclass(frozen=True, slots=True)
class ManifestRow:
    audio_path: Path
    sentence: str


def read_manifest(path: Path) -> list[ManifestRow]:
    """Read the `path` and `sentence` columns. Audio paths are relative to the manifest's directory."""
    try:
        table = parse_table(decode_text(path.read_bytes()), _count_required_columns)
    except UnicodeDecodeError as error:
        raise ManifestError(
            f"{path}: byte {error.start} is not valid {error.encoding}; save it as UTF-8"
        ) from error
    except csv.Error as error:
        raise ManifestError(f"{path}: {error}") from error
    if _count_required_columns(table.header.cells) < len(REQUIRED_COLUMNS):
        raise ManifestError(f"{path}: no header row with the columns {' and '.join(REQUIRED_COLUMNS)}")
    if not table.rows:
        raise ManifestError(f"{path}: the manifest has no rows")
    columns = [cell.lower() for cell in table.header.cells]
    return [_parse_row(row, columns, path) for row in table.rows]


def _count_required_columns(cells: Sequence[str]) -> int:
    return len({cell.lower() for cell in cells}.intersection(REQUIRED_COLUMNS))


def _parse_row(row: Row, columns: list[str], path: Path) -> ManifestRow:
    values = dict(zip(columns, row.cells, strict=False))
    if any(row.cells[len(columns) :]) or not values.get("path") or "sentence" not in values:
        raise ManifestError(
            f"{path}, row {row.number}: expected a path and a sentence in {len(columns)} columns, "
            f"found {row.cells!r}"
        )
    sentence = values["sentence"].replace("\n", " ")
    return ManifestRow(path.parent / values["path"].replace("\\", "/"), sentence)

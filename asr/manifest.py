"""Reading manifests: tables of audio clips with their sentences."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path

from asr.errors import ManifestError
from asr.text_files import decode_text

REQUIRED_COLUMNS = ("path", "sentence")
DELIMITERS = "\t,;|"


@dataclass(frozen=True, slots=True)
class ManifestRow:
    audio_path: Path
    sentence: str


def read_manifest(path: Path) -> list[ManifestRow]:
    """Read the `path` and `sentence` columns. Audio paths are relative to the manifest's directory."""
    try:
        return _parse_rows(io.StringIO(decode_text(path.read_bytes()), newline=None).readlines(), path)
    except UnicodeDecodeError as error:
        raise ManifestError(
            f"{path}: byte {error.start} is not valid {error.encoding}; save it as UTF-8"
        ) from error
    except csv.Error as error:
        raise ManifestError(f"{path}: {error}") from error


def _parse_rows(lines: list[str], path: Path) -> list[ManifestRow]:
    header_index, delimiter, columns = _find_header(lines, path)
    rows = []
    for line_number, line in enumerate(lines[header_index + 1 :], header_index + 2):
        cells = _split_line(line, delimiter)
        if not any(cells):
            continue
        values = dict(zip(columns, cells, strict=False))
        if any(cells[len(columns) :]) or not values.get("path") or "sentence" not in values:
            raise ManifestError(
                f"{path}, line {line_number}: expected a path and a sentence in {len(columns)} columns "
                f"separated by {delimiter!r}, found {line.strip()!r}"
            )
        rows.append(ManifestRow(path.parent / values["path"].replace("\\", "/"), values["sentence"]))
    if not rows:
        raise ManifestError(f"{path}: the manifest has no rows")
    return rows


def _find_header(lines: list[str], path: Path) -> tuple[int, str, list[str]]:
    """Return the header's line index, delimiter and lower-case column names. A title may precede it."""
    for index, line in enumerate(lines):
        for delimiter in DELIMITERS:
            columns = [cell.lower() for cell in _split_line(line, delimiter)]
            if all(column in columns for column in REQUIRED_COLUMNS):
                return index, delimiter, columns
    raise ManifestError(f"{path}: no header row with the columns {' and '.join(REQUIRED_COLUMNS)}")


def _split_line(line: str, delimiter: str) -> list[str]:
    # Each line is parsed alone, so that an unbalanced quotation mark cannot swallow the next rows.
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]

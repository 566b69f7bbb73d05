"""Guesses from its header what a catalog's column holds.

A column's target is a name from headers.txt, "title:CODE", "people:ROLE", "extra" or "ignore".
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from asr.tables import Table
from ingest.description.folding import fold_label
from ingest.description.language_codes import find_language_code, find_named_language
from ingest.description.role_names import find_role, normalize_role

EXTRA_PREFIX = "Extra: "  # Marks an exported extra field whose name is also that of a known column.
SCHEMA_PREFIX = re.compile(r"(?:asset|contribution|dc|dcterms)[.:_]", re.IGNORECASE)
PEOPLE_HEADER = re.compile(r"People \((.+)\)")
EXPORTED_TITLE_HEADER = re.compile(r"Title \(([a-z]{2,3})\)")
LINKING_WORDS = ("in", "en")
# A second column of these would describe something else, such as a row number or another system's key.
UNIQUE_TARGETS = ("public_id", "identifier")
NUMBER_LABELS = {fold_label(label) for label in ("number", "no", "n°", "numéro", "الرقم", "رقم")}
UNRANKED = 10**6


def guess_targets(table: Table) -> list[str]:
    headers = table.header.cells
    targets = [
        "extra" if _is_row_counter(table, index) else guess_target(header)
        for index, header in enumerate(headers)
    ]
    for target in UNIQUE_TARGETS:
        indexes = [index for index, item in enumerate(targets) if item == target]
        for index in sorted(indexes, key=lambda index: get_header_rank(headers[index]))[1:]:
            targets[index] = "extra"
    return targets


@lru_cache(4096)
def guess_target(header: str) -> str:
    if header.startswith(EXTRA_PREFIX):
        return "extra"
    if match := EXPORTED_TITLE_HEADER.fullmatch(header):
        return f"title:{find_language_code(match[1])}"
    if match := PEOPLE_HEADER.fullmatch(header):
        return f"people:{normalize_role(match[1])}"
    label = _fold_header(header)
    if target := _find_target(label):
        return target
    words = [word for word in label.split() if word not in LINKING_WORDS or label.endswith(" en")]
    # "Title (French)", "titre_ar", "Arabic title", "العنوان بالعربية".
    for index in range(1, min(len(words), 4)):
        first, last = " ".join(words[:index]), " ".join(words[index:])
        for name, qualifier in ((first, re.sub("^ب(?=ال)", "", last)), (last, first)):
            is_title = _find_target(name) == "title" and qualifier not in ("id", "no", "alt", "sub", "new")
            if is_title and (code := find_named_language(qualifier)):
                return f"title:{code}"
    # "Subject 2", "File 1", "Date (DD/MM/YYYY)".
    base = _fold_header(re.sub(r"\([^()]*[/;][^()]*\)$|(?<=\D)\d\d?$", "", header))
    return _find_target(base) or "extra"


def count_known_headers(cells: Sequence[str]) -> int:
    return sum(guess_target(cell) != "extra" for cell in cells if 0 < len(cell) < 100)


def get_header_rank(header: str) -> int:
    """A lower rank wins where several columns fill one field."""
    return _load_headers().get(_fold_header(header), ("", UNRANKED))[1]


def _is_row_counter(table: Table, index: int) -> bool:
    """Taken for identifiers, the row numbers of one catalog would overwrite the records of another."""
    cells = (cell for row in table.rows for cell in row.cells[index : index + 1] if cell)
    is_generic = fold_label(table.header.cells[index]) in NUMBER_LABELS
    return is_generic and all(fold_label(cell) == str(number) for number, cell in enumerate(cells, 1))


def _fold_header(header: str) -> str:
    match = SCHEMA_PREFIX.match(header)
    return fold_label(header[match.end() if match else 0 :].replace("(s)", ""))


def _find_target(label: str) -> str | None:
    if label in _load_headers():
        return _load_headers()[label][0]
    return f"people:{role}" if (role := find_role(label)) else None


@cache
def _load_headers() -> dict[str, tuple[str, int]]:
    lines = Path(__file__).with_name("headers.txt").read_text("utf-8").splitlines()
    entries = (line.split(": ", 1) for line in lines if not line.startswith("#"))
    return {
        fold_label(header): (target, rank)
        for target, headers in entries
        for rank, header in enumerate(headers.split("|"))
    }

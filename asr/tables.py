"""Reads delimited tables as people save them: any common separator, title rows and multi-line cells."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

DELIMITERS = ",\t;|،؛"
MAX_TITLE_ROWS = 50

HeaderScorer = Callable[[Sequence[str]], int]  # Returns the number of cells that name a known column.


class Row(NamedTuple):
    number: int  # From 1, as a spreadsheet shows it.
    cells: list[str]


@dataclass(frozen=True, slots=True)
class Table:
    header: Row
    rows: list[Row]  # The rows below the header that are not blank.


def parse_table(text: str, score_header: HeaderScorer) -> Table:
    """Use the delimiter that gives the best header. Raise csv.Error for malformed text."""
    lines = io.StringIO(text, newline=None).readlines()

    def rank_delimiter(delimiter: str) -> tuple[int, int]:
        ranks = [(0, 0)]
        with suppress(csv.Error):
            for row in islice(_split_rows(lines, delimiter), MAX_TITLE_ROWS):
                ranks.append(_rank_header(row, score_header))
        return max(ranks)

    return build_table(list(_split_rows(lines, max(DELIMITERS, key=rank_delimiter))), score_header)


def build_table(rows: Sequence[Row], score_header: HeaderScorer) -> Table:
    """The header is the first of the rows that name the most known columns."""
    header = max(rows[:MAX_TITLE_ROWS], key=lambda row: _rank_header(row, score_header), default=Row(1, []))
    return Table(header, [row for row in rows if row.number > header.number])


def _rank_header(row: Row, score_header: HeaderScorer) -> tuple[int, int]:
    """Where no column is known, a row of several cells still outranks a title."""
    return score_header(row.cells), min(sum(map(bool, row.cells)), 3)


def _split_rows(lines: list[str], delimiter: str) -> Iterator[Row]:
    line_index = row_number = 0
    while line_index < len(lines):
        row_number += 1
        try:
            cells, line_count = _split_record(lines, line_index, delimiter)
        except csv.Error as error:
            raise csv.Error(f"line {line_index + 1}: {error}") from error
        line_index += line_count
        if any(cells := [cell.strip() for cell in cells]):
            yield Row(row_number, cells)


def _split_record(lines: list[str], start: int, delimiter: str) -> tuple[list[str], int]:
    """Return the cells of the record that begins at `lines[start]`, and its line count."""
    line = lines[start].rstrip("\n") + "\n"
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    if not cells or not cells[-1].endswith("\n"):  # No quoted cell is open at the end of the line.
        return cells, 1
    remaining_lines = (lines[index] for index in range(start, len(lines)))
    reader = csv.reader(remaining_lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    # Tab-separated files often do not quote, so a quotation mark there may be text.
    try:
        record = next(reader)
    except csv.Error as error:
        if delimiter == "\t":
            return cells, 1
        raise csv.Error(f"a quotation mark opens a cell that is not closed properly ({error})") from error
    tab_counts = {item.count("\t") for item in lines[start : start + reader.line_num]}
    if delimiter == "\t" and tab_counts == {lines[start - 1].count("\t")} != {0}:
        return cells, 1
    return record, reader.line_num

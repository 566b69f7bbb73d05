"""Turns the rows of a catalog table into validated entries."""

import datetime
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from asr.tables import Row, Table
from ingest.description.folding import fold_label
from ingest.description.language_codes import find_language_code
from ingest.description.metadata import Metadata, Person, clean_value
from ingest.description.role_names import find_role
from ingest.description.written_dates import AmbiguousDateError, DayOrder, infer_day_order, normalize_date
from ingest.errors import MetadataError
from ingest.formats.catalog import access_cells
from ingest.formats.catalog.access_cells import AccessRule
from ingest.formats.catalog.cells import split_values
from ingest.formats.catalog.columns import EXTRA_PREFIX, get_header_rank

TEXT_TARGETS = ("identifier", "title", "description", "collection", "rights", "source_carrier")
LIST_TARGETS = ("series", "genres", "subjects", "places")
LANGUAGE_SEPARATOR = re.compile(r"[;|؛\n,،/+&]|\s(?:and|et|iyo|و)\s|\sو(?=ال)")
NAME_WITH_ROLE = re.compile(r"(.+?)\s*\(([^()]+)\)")
# From 1957, so that a mistyped year such as 19777 is an error.
DAY_COUNT = re.compile(r"(2[1-9]\d{3}|[3-5]\d{4})(?:\.\d+)?")
SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)
DAY_ORDER_HINTS = {DayOrder.DAY_FIRST: r"dd.mm.y|jj.mm.a", DayOrder.MONTH_FIRST: r"mm.dd.y"}


@dataclass(slots=True)
class CatalogEntry:
    """One recording of a catalog. A blank cell leaves its metadata field unstated."""

    metadata: Metadata
    row_number: int = 0
    public_id: str = ""
    file_names: Sequence[str] = ()
    access: AccessRule | None = None
    notices: list[str] = field(default_factory=list)
    error: str = ""


@dataclass(frozen=True, slots=True)
class Column:
    index: int
    name: str  # The name under which its cells are kept as an extra field.
    target: str
    qualifier: str  # The language of a title, or the role of a person.
    day_order: DayOrder | None


def parse_entries(
    table: Table, targets: Sequence[str], day_order: DayOrder | None = None
) -> list[CatalogEntry]:
    """`day_order` applies to a date column whose own cells do not settle the order."""
    columns = _describe_columns(table, targets, day_order)
    rows = (row for row in table.rows if row.cells != table.header.cells)  # A printout repeats its header.
    return [_RowParser(row, len(targets)).parse_row(columns) for row in rows]


def _describe_columns(table: Table, targets: Sequence[str], default_order: DayOrder | None) -> list[Column]:
    columns = []
    for index, (header, full_target) in enumerate(zip(table.header.cells, targets, strict=True)):
        target, _, qualifier = full_target.partition(":")
        order = None
        if target in ("date", "embargo"):
            hinted = (item for item, hint in DAY_ORDER_HINTS.items() if re.search(hint, header.lower()))
            cells = {row.cells[index] for row in table.rows if index < len(row.cells)}
            order = infer_day_order(cells) or next(hinted, default_order)
        name = header.removeprefix(EXTRA_PREFIX) or f"Column {index + 1}"
        columns.append(Column(index, name, target, qualifier, order))
    # Columns that compete for one field are read by rank; the others keep their order.
    ranked_targets = (*TEXT_TARGETS, "date", "language")
    return sorted(
        columns, key=lambda item: get_header_rank(item.name) if item.target in ranked_targets else 10**7
    )


class _RowParser:
    def __init__(self, row: Row, column_count: int) -> None:
        self.row = row
        self.cells = row.cells + [""] * (column_count - len(row.cells))
        self.entry = CatalogEntry(Metadata(), row.number)
        self.values: dict[str, Any] = {}
        self.lists: dict[str, list[Any]] = defaultdict(list)
        self.mappings: dict[str, dict[str, str]] = defaultdict(dict)
        self.access_levels: list[str] = []
        self.embargo_dates: list[str] = []
        self.last_people_count = 0  # The number of people in the latest people column.
        if any(row.cells[column_count:]):
            self.entry.error = (
                f"the row has {len(row.cells)} cells and the header has {column_count}; "
                "put quotation marks around a value that contains the separator"
            )

    def parse_row(self, columns: Sequence[Column]) -> CatalogEntry:
        """A row with an error keeps its valid values, so that it can be named and its files held back."""
        for column in columns:
            cell = self.cells[column.index]
            if cell or column.target in ("access", "people"):
                try:
                    self._read_cell(column, cell)
                except MetadataError as error:
                    self._record_error(error)
        self.entry.file_names = tuple(dict.fromkeys(self.lists.pop("files", ())))
        self._complete_access()
        self.entry.metadata = Metadata(**self._clean_values())
        return self.entry

    def _read_cell(self, column: Column, cell: str) -> None:
        target = column.target
        if target in LIST_TARGETS or target == "files":
            self.lists[target] += split_values(cell)
        elif target == "title" and column.qualifier:
            self.mappings["other_titles"].setdefault(column.qualifier, cell)
        elif target in TEXT_TARGETS and target not in self.values:
            self.values[target] = cell
        elif target == "people":
            people = [_parse_person(text, column.qualifier) for text in split_values(cell)]
            self.lists["people"] += people
            self.last_people_count = len(people)
        elif target == "role" and self.last_people_count:
            self._assign_roles(split_values(cell))
        elif target in ("language", "other_languages"):
            self._read_languages(column, cell)
        elif target == "date" and "date" not in self.values:
            if date := _parse_date(cell, column):
                self.values["date"] = date
        elif target in ("month", "day") and target not in self.values:
            self.values[target] = (column, cell)
        elif target in ("access", "restriction", "embargo"):
            self._read_access(column, cell)
        elif target == "public_id":
            self.entry.public_id = cell.lower()
        elif target != "ignore":
            self._keep_cell(column, cell)

    def _keep_cell(self, column: Column, cell: str) -> None:
        if cell:
            fields = self.mappings["extra_fields"]
            fields[column.name] = f"{fields[column.name]}; {cell}" if column.name in fields else cell

    def _assign_roles(self, roles: list[str]) -> None:
        """A role column follows its people column, with one role for all or one for each."""
        people, count = self.lists["people"], self.last_people_count
        roles = roles if len(roles) == count else [", ".join(roles)] * count
        people[-count:] = [Person(item.name, role) for item, role in zip(people[-count:], roles, strict=True)]

    def _read_languages(self, column: Column, cell: str) -> None:
        whole_code = find_language_code(cell)
        names = [name.strip() for name in LANGUAGE_SEPARATOR.split(cell) if name.strip()]
        codes: list[str | None] = [whole_code] if whole_code else [find_language_code(name) for name in names]
        if None in codes:
            self.entry.notices.append(f"language={cell!r} is not a known language; it is kept as text")
            self._keep_cell(column, cell)
        for code in filter(None, codes):
            if column.target == "language" and "language" not in self.values:
                self.values["language"] = code
            else:
                self.lists["other_languages"].append(code)

    def _read_access(self, column: Column, cell: str) -> None:
        if column.target == "access":
            level: str | None = access_cells.parse_access_cell(cell)
        else:
            level = access_cells.parse_restriction_cell(cell)
        is_date = column.target == "embargo" and level == access_cells.UNCLEAR
        if is_date and (date := _parse_date(cell, column)):
            self.embargo_dates.append(date)
            return
        if level:
            self.access_levels.append(level)
        if level == access_cells.UNCLEAR:
            self._keep_cell(column, cell)

    def _complete_access(self) -> None:
        if access_cells.is_restrictive_rights_cell(self.values.get("rights", "")) and not self.access_levels:
            self.access_levels.append(access_cells.UNCLEAR)
        try:
            embargo_until = max(map(access_cells.get_first_public_day, self.embargo_dates), default=None)
            self.entry.access = access_cells.combine_levels(self.access_levels, embargo_until)
        except MetadataError as error:
            self._record_error(error)

    def _clean_values(self) -> dict[str, Any]:
        self._complete_date()
        cleaned = {}
        for name, value in {**self.values, **self.lists, **self.mappings}.items():
            try:
                if value and (value := value if name == "date" else clean_value(name, value)):
                    cleaned[name] = value
            except MetadataError as error:
                self._record_error(error)
        return cleaned

    def _complete_date(self) -> None:
        """Join separate month and day columns to a year."""
        parts = [self.values.pop(name) for name in ("month", "day") if name in self.values]
        year = self.values.get("date", "")
        if parts and parts[0][0].target == "month" and year.isdigit():
            try:
                self.values["date"] = normalize_date(
                    " ".join([year, *(fold_label(cell) for _, cell in parts)])
                )
            except MetadataError as error:
                self._record_error(error)
        else:
            for column, cell in parts:
                self._keep_cell(column, cell)

    def _record_error(self, error: MetadataError) -> None:
        hint = "; the column's other dates do not settle the order" * isinstance(error, AmbiguousDateError)
        self.entry.error = self.entry.error or f"{error}{hint}"


def _parse_date(cell: str, column: Column) -> str:
    """A spreadsheet shows a date that has lost its format as a count of days."""
    if match := DAY_COUNT.fullmatch(cell):
        return str(SPREADSHEET_EPOCH + datetime.timedelta(days=int(match[1])))
    return normalize_date(cell, column.day_order)


def _parse_person(text: str, role: str) -> Person:
    """Only a known role is taken from parentheses, which also hold nicknames: "Maxamed (Hadraawi)"."""
    if not role and (match := NAME_WITH_ROLE.fullmatch(text)) and (named_role := find_role(match[2])):
        return Person(match[1], named_role)
    return Person(text, role)

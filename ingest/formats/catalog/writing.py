"""The table of catalog export formats."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from asr.tables import Table
from ingest.description.metadata import Metadata
from ingest.formats.catalog.cells import Record, join_values, tabulate_records
from ingest.formats.catalog.columns import EXTRA_PREFIX, guess_target
from ingest.formats.catalog.entries import CatalogEntry
from ingest.formats.catalog.pbcore import write_pbcore
from ingest.formats.catalog.spreadsheets import write_csv, write_workbook


class CatalogFormat(NamedTuple):
    suffix: str
    content_type: str
    write: Callable[[Sequence[CatalogEntry]], bytes]


CATALOG_FORMATS = {
    "csv": CatalogFormat(".csv", "text/csv; charset=utf-8", lambda entries: write_csv(_build_table(entries))),
    "xlsx": CatalogFormat(
        ".xlsx",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        lambda entries: write_workbook(_build_table(entries)),
    ),
    "pbcore": CatalogFormat(".xml", "application/xml", write_pbcore),
}


def _build_table(entries: Sequence[CatalogEntry]) -> Table:
    """The standard columns are always present, so that the export of an empty archive is a template."""
    standard_headers = list(_build_record(CatalogEntry(Metadata())))
    return tabulate_records([_build_record(entry) for entry in entries], standard_headers)


def _build_record(entry: CatalogEntry) -> Record:
    metadata = entry.metadata
    names_by_role = defaultdict(list)
    for person in metadata.people or ():
        names_by_role[person.role].append(person.name)
    level, embargo_until = entry.access or ("", None)
    record = {
        "Identifier": metadata.identifier,
        "Title": metadata.title,
        "Date": metadata.date,
        "Language": metadata.language,
        "Other languages": join_values(metadata.other_languages or ()),
        "Collection": metadata.collection,
        "Series": join_values(metadata.series or ()),
        "Description": metadata.description,
        "Genres": join_values(metadata.genres or ()),
        "Subjects": join_values(metadata.subjects or ()),
        "Places": join_values(metadata.places or ()),
        "Rights": metadata.rights,
        "Source carrier": metadata.source_carrier,
        "Access": str(level),
        "Embargo until": str(embargo_until or ""),
        "Files": join_values(entry.file_names),
        "Raadi ID": entry.public_id,
        "People": join_values(names_by_role.pop("", ())),
    }
    record |= {f"People ({role})": join_values(names) for role, names in names_by_role.items()}
    record |= {f"Title ({code})": title for code, title in (metadata.other_titles or {}).items()}
    for name, value in (metadata.extra_fields or {}).items():
        is_plain = guess_target(name) == "extra" and not name.startswith(EXTRA_PREFIX)
        record[name if is_plain else EXTRA_PREFIX + name] = value
    return {header: cell or "" for header, cell in record.items()}

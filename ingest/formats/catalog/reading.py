"""Reads a catalog file as a table, choosing the format by its content."""

from dataclasses import dataclass
from pathlib import Path

from asr.tables import Table
from asr.text_files import decode_text
from ingest.errors import ArchiveError, CatalogError
from ingest.formats.catalog.cells import check_table_size, tabulate_records
from ingest.formats.catalog.ohms import parse_ohms_record
from ingest.formats.catalog.pbcore import parse_pbcore
from ingest.formats.catalog.spreadsheets import parse_csv, read_workbook
from ingest.formats.xml_files import check_declared_encoding, parse_xml

MAX_CATALOG_BYTES = 200_000_000
ZIP_SIGNATURE = b"PK\x03\x04"
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True, slots=True)
class Catalog:
    table: Table
    notices: list[str]


def read_catalog(path: Path, display_name: str | None = None) -> Catalog:
    """Read CSV, XLSX, PBCore or OHMS. Raise CatalogError with the file's name and the cause."""
    notices: list[str] = []
    try:
        table = _read_table(path, notices)
        check_table_size(len(table.rows), len(table.header.cells))
    except UnicodeDecodeError as error:
        cause = f"byte {error.start} is not valid {error.encoding}; save the file as XLSX or as UTF-8 CSV"
        raise CatalogError(f"{display_name or path}: {cause}") from error
    except ArchiveError as error:
        raise CatalogError(f"{display_name or path}: {error}") from error
    return Catalog(table, notices)


def _read_table(path: Path, notices: list[str]) -> Table:
    if not path.is_file():
        raise CatalogError("no such file")
    if path.stat().st_size > MAX_CATALOG_BYTES:
        raise CatalogError(f"the catalog is larger than {MAX_CATALOG_BYTES // 10**6} MB")
    content = path.read_bytes()
    if content.startswith(OLE_SIGNATURE):
        raise CatalogError("not a workbook in the XLSX format: it is a legacy XLS file or has a password")
    if content.startswith(ZIP_SIGNATURE):
        return read_workbook(path, notices)
    text = decode_text(content)
    if not text.strip():
        raise CatalogError("the file is empty")
    if "\0" in text:
        raise CatalogError("not a CSV, XLSX or PBCore file: it holds binary data")
    if not text.lstrip().startswith("<"):
        return parse_csv(text)
    check_declared_encoding(content, text)
    root = parse_xml(text)
    if ohms_records := [record for record in root.iterfind("{*}record") if root.tag.endswith("ROOT")]:
        return tabulate_records([parse_ohms_record(record) for record in ohms_records])
    return tabulate_records(parse_pbcore(root, notices))

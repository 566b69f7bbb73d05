"""Reads the metadata of an OHMS record as a table record."""

from ingest.formats.catalog.cells import Record, join_values
from ingest.formats.xml_files import Element

TEXT_HEADERS = {
    "accession": "Identifier",
    "title": "Title",
    "description": "Description",
    "collection_name": "Collection",
    "language": "Language",
    "rights": "Rights",
    "userestrict": "Restricted",
    "usage": "Usage",
    "repository": "Repository",
    "funding": "Funding",
    "acknowledgment": "Acknowledgment",
}
LIST_HEADERS = {
    "series_name": "Series",
    "subject": "Subjects",
    "keyword": "Keywords",
    "interviewee": "Interviewee",
    "interviewer": "Interviewer",
    "file_name": "Files",
}


def parse_ohms_record(record: Element) -> Record:
    cells = {header: (record.findtext(f"{{*}}{name}") or "").strip() for name, header in TEXT_HEADERS.items()}
    for name, header in LIST_HEADERS.items():
        cells[header] = join_values(element.text or "" for element in record.iterfind(f"{{*}}{name}"))
    date = record.find("{*}date")
    cells["Date"] = "" if date is None else date.get("value") or (date.text or "").strip()
    cells["Date"] = cells["Date"] or (record.findtext("{*}date_nonpreferred_format") or "").strip()
    return cells

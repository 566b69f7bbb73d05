"""Extracts the text of a Word document.

python-docx omits tracked insertions and content controls, and does not limit ZIP expansion.
"""

import zipfile
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from asr.text_files import decode_text
from ingest.errors import TranscriptError
from ingest.formats.xml_files import Element, parse_xml
from ingest.formats.zip_files import ZIP_ERRORS, check_expansion

MAX_EXPANDED_BYTES = 50_000_000
# Word for the web names the main part document2.xml.
MAIN_PART_NAMES = ("word/document.xml", "word/document2.xml")
# Deleted and moved-away revisions, a text box's second copy, tab stop definitions and ruby text.
SKIPPED_ELEMENTS = {"del", "moveFrom", "Fallback", "pPr", "rt"}
ELEMENT_TEXTS = {"p": "\n", "br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-"}


def extract_docx_text(path: Path) -> str:
    """Return a line per paragraph and per line break, tables included."""
    try:
        with zipfile.ZipFile(path) as archive:
            member = next((item for item in archive.infolist() if item.filename in MAIN_PART_NAMES), None)
            if member is None:
                raise TranscriptError(f"not a DOCX document: the ZIP archive has no {MAIN_PART_NAMES[0]}")
            check_expansion([member], MAX_EXPANDED_BYTES, TranscriptError)
            with archive.open(member) as stream:
                content = stream.read(member.file_size + 1)
    except ZIP_ERRORS as error:
        raise TranscriptError(f"not a DOCX document, or a damaged or encrypted one ({error})") from error
    return "".join(_extract_texts(parse_xml(decode_text(content))))


def _extract_texts(element: Element) -> Iterator[str]:
    name = etree.QName(element).localname
    if name == "t":
        yield element.text or ""
    elif name not in SKIPPED_ELEMENTS:
        for child in element:
            yield from _extract_texts(child)
        yield ELEMENT_TEXTS.get(name, "")

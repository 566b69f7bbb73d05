"""Reads PBCore description documents as table records, and writes PBCore 2.1."""

import mimetypes
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from lxml import etree

from ingest.errors import CatalogError
from ingest.formats.catalog.cells import Record, join_values
from ingest.formats.catalog.columns import EXTRA_PREFIX, guess_target
from ingest.formats.catalog.entries import CatalogEntry
from ingest.formats.xml_files import Element, serialize_xml

NAMESPACE = "http://www.pbcore.org/PBCore/PBCoreNamespace.html"
SOURCE = "Raadi"
PUBLIC_ID_SOURCE = "Raadi ID"
SERIES_TITLE_TYPES = ("series", "program", "miniseries", "subseries")
UNTITLED_TYPES = ("collection", "episode number")  # Title types that do not name the recording.
LIST_HEADERS = ("Series", "Genres", "Subjects", "Places", "Language", "Other languages", "Files")
# PBCore has no element for these at the level of the asset, so they are written as annotations.
ANNOTATION_HEADERS = ("Language", "Other languages", "Access", "Embargo until")
SIMPLE_HEADERS = {
    "pbcoreSubject": "Subjects",
    "pbcoreGenre": "Genres",
    "pbcoreDescription": "Description",
    "pbcoreAssetType": "Asset type",
    "pbcoreAudienceLevel": "Audience level",
    "pbcoreAudienceRating": "Audience rating",
}

Cells = list[tuple[str, str]]  # (header, value) pairs.


def parse_pbcore(root: Element, notices: list[str]) -> list[Record]:
    """Find description documents at any depth, as in a collection, a METS wrapper or an OAI response."""
    documents = list(root.iter("{*}pbcoreDescriptionDocument"))
    instantiation_count = sum(
        1 for _ in root.iter("{*}pbcoreInstantiation", "{*}pbcoreInstantiationDocument")
    )
    if not documents and not instantiation_count:
        raise CatalogError(f"the root element <{etree.QName(root).localname}> holds no PBCore or OHMS record")
    notices.append(
        f"PBCore with {len(documents)} description document(s) and {instantiation_count} instantiation(s)"
    )
    return [
        _join_cells(list(_read_document(document)), root.get("collectionTitle", "")) for document in documents
    ]


def write_pbcore(entries: Sequence[CatalogEntry]) -> bytes:
    if not entries:
        raise CatalogError("there is no recording to export, and a PBCore collection cannot be empty")
    root = etree.Element(f"{{{NAMESPACE}}}pbcoreCollection", nsmap={None: NAMESPACE})  # type: ignore[dict-item]
    root.extend(map(build_description_document, entries))
    return serialize_xml(root).encode("utf-8")


def build_description_document(entry: CatalogEntry, *, page_url: str = "", audio_url: str = "") -> Element:
    """The elements follow the order that the schema requires. `audio_url` is that of an MP3 file."""
    metadata = entry.metadata
    document = etree.Element(f"{{{NAMESPACE}}}pbcoreDescriptionDocument", nsmap={None: NAMESPACE})  # type: ignore[dict-item]
    _add_text(document, "pbcoreAssetDate", metadata.date)
    _add_text(document, "pbcoreIdentifier", metadata.identifier, source="Local")
    _add_text(document, "pbcoreIdentifier", entry.public_id, source=PUBLIC_ID_SOURCE)
    _add_text(document, "pbcoreIdentifier", page_url, source="URL")
    _add_text(document, "pbcoreTitle", metadata.title, titleType="Main")
    for code, title in (metadata.other_titles or {}).items():
        _add_text(document, "pbcoreTitle", title, titleType="Translation", titleTypeAnnotation=code)
    for name in metadata.series or ():
        _add_text(document, "pbcoreTitle", name, titleType="Series")
    _add_text(document, "pbcoreTitle", metadata.collection, titleType="Collection")
    for name in metadata.subjects or ():
        _add_text(document, "pbcoreSubject", name)
    _add_element(document, "pbcoreDescription").text = metadata.description
    for name in metadata.genres or ():
        _add_text(document, "pbcoreGenre", name)
    for name in metadata.places or ():
        coverage = _add_element(document, "pbcoreCoverage")
        _add_text(coverage, "coverage", name)
        _add_text(coverage, "coverageType", "Spatial")
    for person in metadata.people or ():
        contributor = _add_element(document, "pbcoreContributor")
        _add_text(contributor, "contributor", person.name)
        _add_text(contributor, "contributorRole", person.role)
    if metadata.rights:
        _add_text(_add_element(document, "pbcoreRightsSummary"), "rightsSummary", metadata.rights)
    if metadata.source_carrier:
        _add_instantiation(
            document, metadata.identifier or entry.public_id, "Physical", metadata.source_carrier
        )
    for name in entry.file_names:
        _add_instantiation(
            document, name, "Digital", mimetypes.guess_type(name)[0] or "application/octet-stream"
        )
    if audio_url:
        _add_instantiation(document, f"{entry.public_id}.mp3", "Digital", "audio/mpeg", audio_url)
    level, embargo_until = entry.access or ("", None)
    values = (metadata.language, join_values(metadata.other_languages or ()), level, str(embargo_until or ""))
    for header, value in zip(ANNOTATION_HEADERS, values, strict=True):
        _add_text(document, "pbcoreAnnotation", value, annotationType=header, source=SOURCE)
    for header, value in (metadata.extra_fields or {}).items():
        _add_text(document, "pbcoreAnnotation", value, annotationType=header)
    return document


def _add_element(parent: Element, name: str, **attributes: str) -> Element:
    return etree.SubElement(parent, f"{{{NAMESPACE}}}{name}", attributes)


def _add_text(parent: Element, name: str, text: str | None, **attributes: str) -> None:
    if text:
        _add_element(parent, name, **attributes).text = text


def _add_instantiation(
    document: Element, identifier: str, kind: str, format_name: str, location: str = ""
) -> None:
    instantiation = _add_element(document, "pbcoreInstantiation")
    _add_text(instantiation, "instantiationIdentifier", identifier, source=SOURCE)
    _add_text(instantiation, f"instantiation{kind}", format_name)
    _add_element(instantiation, "instantiationLocation").text = location or None


def _read_document(document: Element) -> Iterator[tuple[str, str]]:
    yield from _read_titles(document)
    has_identifier = has_date = False
    is_foreign = document.find(f"{{*}}pbcoreIdentifier[@source='{PUBLIC_ID_SOURCE}']") is None
    for element in document:
        name, text = etree.QName(element).localname, (element.text or "").strip()
        if name in SIMPLE_HEADERS:
            yield SIMPLE_HEADERS[name], text
        elif name == "pbcoreIdentifier" and element.get("source") == PUBLIC_ID_SOURCE:
            yield PUBLIC_ID_SOURCE, text
        elif name == "pbcoreIdentifier" and text:
            yield "Other identifiers" if has_identifier else "Identifier", text
            has_identifier = True
        elif name == "pbcoreAssetDate" and text:
            yield _name_extra(f"{element.get('dateType', 'Other')} date") if has_date else "Date", text
            has_date = True
        elif name == "pbcoreCoverage":
            is_temporal = _find_text(element, "coverageType").lower() == "temporal"
            yield "Temporal coverage" if is_temporal else "Places", _find_text(element, "coverage")
        elif name in ("pbcoreCreator", "pbcoreContributor", "pbcorePublisher"):
            yield from _read_person(element, name.removeprefix("pbcore").lower())
        elif name == "pbcoreRightsSummary":
            yield "Rights", _find_text(element, "rightsSummary") or _find_text(element, "rightsLink")
        elif name == "pbcoreInstantiation":
            yield from _read_instantiation(element)
        elif name == "pbcoreAnnotation":
            header = element.get("annotationType") or "Annotation"
            is_own = element.get("source") == SOURCE and header in ANNOTATION_HEADERS
            is_access = guess_target(header) in ("access", "restriction")
            if is_own and header == "Other languages":
                yield from ((header, code) for code in text.split("; "))
            else:
                yield header if is_own or (is_access and is_foreign) else _name_extra(header), text
        elif name != "pbcoreTitle":
            yield _name_extra(name.removeprefix("pbcore")), " ".join("".join(_list_texts(element)).split())


def _list_texts(element: Element) -> Iterator[str]:
    return (f"{item.text} " for item in element.iter() if item.text)


def _read_titles(document: Element) -> Iterator[tuple[str, str]]:
    """A series that is listed first is the start of the title: "Writers Forum: Writers Writing"."""
    titles = []
    for element in document.iterfind("{*}pbcoreTitle"):
        kind, text = element.get("titleType", "").lower(), " ".join((element.text or "").split())
        if kind == "translation" and (code := element.get("titleTypeAnnotation")):
            yield f"Title ({code})", text
        elif kind in UNTITLED_TYPES:
            yield kind.capitalize(), text
        elif text:
            titles.append((kind in SERIES_TITLE_TYPES, text))
    own_titles = [text for is_series, text in titles if not is_series]
    yield "Title", ": ".join(dict.fromkeys([text for _, text in titles[:1]] + own_titles[:1]))
    yield from (("Series", text) for is_series, text in titles if is_series)
    yield from (("Other titles", text) for text in own_titles[1:])


def _read_person(element: Element, kind: str) -> Iterator[tuple[str, str]]:
    roles = [(role.text or "").strip() for role in element.iterfind(f"{{*}}{kind}Role")]
    for role in list(filter(None, roles)) or ["" if kind == "contributor" else kind]:
        yield f"People ({' '.join(role.split())})" if role else "People", _find_text(element, kind)


def _read_instantiation(element: Element) -> Iterator[tuple[str, str]]:
    yield "Source carrier", _find_text(element, "instantiationPhysical")
    codes = element.iterfind("{*}instantiationLanguage")
    yield from (("Language", code) for item in codes for code in (item.text or "").split(";"))
    yield "Instantiation date", _find_text(element, "instantiationDate")
    yield "Instantiation location", _find_text(element, "instantiationLocation")
    for identifier in element.iterfind("{*}instantiationIdentifier"):
        text = (identifier.text or "").strip()
        is_digital = element.find("{*}instantiationDigital") is not None
        if is_digital and (identifier.get("source") == SOURCE or PurePosixPath(text).suffix[1:2].isalpha()):
            yield "Files", text
        elif identifier.get("source") != SOURCE:
            yield "Instantiation identifiers", text


def _join_cells(cells: Cells, collection: str) -> Record:
    values: dict[str, dict[str, None]] = defaultdict(dict)
    for header, value in cells:
        if value:
            values[header][value] = None
    record = {"Collection": collection}
    for header, items in values.items():
        if header in LIST_HEADERS or guess_target(header).startswith("people"):
            record[header] = join_values(items)
        else:
            record[header] = ("\n\n" if header in ("Description", "Rights") else "; ").join(items)
    return record


def _find_text(element: Element, name: str) -> str:
    return (element.findtext(f"{{*}}{name}") or "").strip()


def _name_extra(header: str) -> str:
    return EXTRA_PREFIX + header

"""The metadata formats that a record is disseminated in."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from lxml import etree

from ingest.audio.audio_stream import CONTENT_TYPE
from ingest.description.metadata import Metadata, Person
from ingest.formats.catalog import pbcore
from ingest.formats.catalog.entries import CatalogEntry
from ingest.formats.xml_files import XML_LANGUAGE_ATTRIBUTE, Element
from ingest.retrieval.harvesting import PublicRecord
from portal.durations import format_clock_time
from portal.public_urls import PublicUrls

DC_NAMESPACE = "http://purl.org/dc/elements/1.1/"
OAI_DC_NAMESPACE = "http://www.openarchives.org/OAI/2.0/oai_dc/"
SCHEMA_LOCATION = "{http://www.w3.org/2001/XMLSchema-instance}schemaLocation"
CREATOR_ROLES = ("author", "composer", "creator", "poet")
NON_XML_CHARACTER = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class MetadataFormat(NamedTuple):
    namespace: str
    schema_url: str
    build_element: Callable[[PublicRecord, PublicUrls, str], Element]


def build_metadata(prefix: str, record: PublicRecord, urls: PublicUrls, publisher: str) -> Element:
    metadata_format = METADATA_FORMATS[prefix]
    try:
        element = metadata_format.build_element(record, urls, clean_xml_text(publisher))
    except ValueError:  # lxml rejects control characters, which a title made from a file name may have.
        values = {name: _clean_value(value) for name, value in record.metadata.get_stated_values().items()}
        record = record._replace(metadata=Metadata(**values))
        element = metadata_format.build_element(record, urls, clean_xml_text(publisher))
    element.set(SCHEMA_LOCATION, f"{metadata_format.namespace} {metadata_format.schema_url}")
    return element


def clean_xml_text(text: str) -> str:
    return NON_XML_CHARACTER.sub(" ", text)


def _clean_value(value: Any) -> Any:
    if isinstance(value, str):
        return clean_xml_text(value)
    if isinstance(value, dict):
        return {key: clean_xml_text(text) for key, text in value.items()}
    return (
        Person(*map(clean_xml_text, value)) if isinstance(value, Person) else tuple(map(_clean_value, value))
    )


def _build_dublin_core(record: PublicRecord, urls: PublicUrls, publisher: str) -> Element:
    metadata, public_id = record.metadata, record.public_id
    root = etree.Element(f"{{{OAI_DC_NAMESPACE}}}dc", nsmap={"oai_dc": OAI_DC_NAMESPACE, "dc": DC_NAMESPACE})

    def add_elements(name: str, *texts: str | None, **attributes: str) -> None:
        for text in dict.fromkeys(filter(None, texts)):
            etree.SubElement(root, f"{{{DC_NAMESPACE}}}{name}", attributes).text = text

    people = metadata.people or ()
    add_elements("title", metadata.title)
    for code, title in (metadata.other_titles or {}).items():
        add_elements("title", title, **{XML_LANGUAGE_ATTRIBUTE: code})
    add_elements("creator", *(name for name, role in people if role in CREATOR_ROLES))
    add_elements("contributor", *(name for name, role in people if role not in CREATOR_ROLES))
    add_elements("subject", *metadata.subjects or ())
    add_elements("description", metadata.description)
    add_elements("publisher", publisher)
    add_elements("date", metadata.date)
    add_elements("type", "Sound", *metadata.genres or ())
    add_elements("identifier", urls.build_url("recording", public_id), metadata.identifier)
    add_elements("source", metadata.source_carrier)
    add_elements("language", metadata.language, *metadata.other_languages or ())
    add_elements("relation", metadata.collection, *metadata.series or ())
    if record.is_playable:
        add_elements("relation", urls.build_url("iiif:manifest", public_id))
        add_elements("format", CONTENT_TYPE)
    if record.duration:
        add_elements("format", format_clock_time(record.duration))
    add_elements("coverage", *metadata.places or ())
    add_elements("rights", metadata.rights)
    return root


def _build_pbcore(record: PublicRecord, urls: PublicUrls, publisher: str) -> Element:
    return pbcore.build_description_document(
        CatalogEntry(record.metadata, public_id=record.public_id),
        page_url=urls.build_url("recording", record.public_id),
        audio_url=urls.build_url("audio", record.public_id) if record.is_playable else "",
    )


METADATA_FORMATS = {
    "oai_dc": MetadataFormat(
        OAI_DC_NAMESPACE, "http://www.openarchives.org/OAI/2.0/oai_dc.xsd", _build_dublin_core
    ),
    "pbcore": MetadataFormat(
        pbcore.NAMESPACE,
        "https://raw.githubusercontent.com/WGBH/PBCore_2.1/master/pbcore-2.1.xsd",
        _build_pbcore,
    ),
}

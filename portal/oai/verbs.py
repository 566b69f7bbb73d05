"""Answers the six verbs."""

import datetime
from collections.abc import Mapping, Sequence
from urllib.parse import urlsplit

from django.conf import settings
from lxml import etree

from ingest.access import VISITOR, get_visible_recordings
from ingest.formats.xml_files import Element
from ingest.retrieval import harvesting
from ingest.retrieval.harvesting import Header, Selection
from portal.oai.arguments import TOKEN, ProtocolError, encode_token, parse_list_request
from portal.oai.formats import METADATA_FORMATS, build_metadata, clean_xml_text
from portal.pages.site import SiteIdentity
from portal.public_urls import PublicUrls

NAMESPACE = "http://www.openarchives.org/OAI/2.0/"
PAGE_SIZES = {"ListRecords": 50, "ListIdentifiers": 500}
DEFAULT_HOST = "raadi.localhost"

Arguments = Mapping[str, str]


def add_element(parent: Element, name: str, text: str | None = None, **attributes: str) -> Element:
    element = etree.SubElement(parent, f"{{{NAMESPACE}}}{name}", attributes)
    element.text = text
    return element


def format_datestamp(time: datetime.datetime) -> str:
    return time.astimezone(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def describe_repository(parent: Element, arguments: Arguments, urls: PublicUrls) -> None:
    host = _get_host()
    values = {
        "repositoryName": clean_xml_text(SiteIdentity().name) or "Raadi",
        "baseURL": urls.build_url("oai"),
        "protocolVersion": "2.0",
        # The response schema requires a dot in the domain.
        "adminEmail": settings.ADMIN_EMAIL or f"webmaster@{host if '.' in host else DEFAULT_HOST}",
        "earliestDatestamp": format_datestamp(harvesting.get_earliest_datestamp()),
        "deletedRecord": "persistent",
        "granularity": "YYYY-MM-DDThh:mm:ssZ",
        "compression": "gzip",
    }
    for name, text in values.items():
        add_element(parent, name, text)


def list_formats(parent: Element, arguments: Arguments, urls: PublicUrls) -> None:
    if "identifier" in arguments:
        _find_header(arguments["identifier"])
    for prefix, metadata_format in METADATA_FORMATS.items():
        element = add_element(parent, "metadataFormat")
        add_element(element, "metadataPrefix", prefix)
        add_element(element, "schema", metadata_format.schema_url)
        add_element(element, "metadataNamespace", metadata_format.namespace)


def list_sets(parent: Element, arguments: Arguments, urls: PublicUrls) -> None:
    if TOKEN in arguments:
        raise ProtocolError("badResumptionToken", f"ListSets issues no {TOKEN}")
    rows = harvesting.get_collections(get_visible_recordings(VISITOR)).values_list("slug", "name")
    if not rows:
        raise ProtocolError("noSetHierarchy", "no public record is in a collection")
    for slug, name in rows:
        element = add_element(parent, "set")
        add_element(element, "setSpec", slug)
        add_element(element, "setName", clean_xml_text(name))


def get_record(parent: Element, arguments: Arguments, urls: PublicUrls) -> None:
    header = _find_header(arguments["identifier"])
    _add_records(parent, [header], _get_prefix(arguments), urls)


def list_items(parent: Element, arguments: Arguments, urls: PublicUrls) -> None:
    """Answer ListRecords or ListIdentifiers."""
    request, page_size = parse_list_request(arguments), PAGE_SIZES[arguments["verb"]]
    prefix = _get_prefix(request.arguments)
    headers = harvesting.list_headers(request.selection, request.after_id, page_size + 1)
    if not headers:
        raise ProtocolError("noRecordsMatch", "no record matches from, until and set")
    has_next_page, headers = len(headers) > page_size, headers[:page_size]
    if arguments["verb"] == "ListRecords":
        _add_records(parent, headers, prefix, urls)
    else:
        identifier_prefix = _get_identifier_prefix()
        for header in headers:
            _add_header(parent, header, identifier_prefix)
    if has_next_page or request.cursor:
        next_cursor = request.cursor + len(headers)
        # A harvester may stop at completeListSize, so it must not fall short when records leave the range.
        size = (
            max(harvesting.count_headers(request.selection), next_cursor + 1)
            if has_next_page
            else next_cursor
        )
        token = encode_token(request.arguments, headers[-1].public_id, next_cursor) if has_next_page else None
        add_element(parent, TOKEN, token, completeListSize=str(size), cursor=str(request.cursor))


def _get_host() -> str:
    return urlsplit(settings.PUBLIC_URL).hostname or DEFAULT_HOST


def _get_identifier_prefix() -> str:
    return f"oai:{_get_host()}:"


def _get_prefix(arguments: Arguments) -> str:
    if (prefix := arguments["metadataPrefix"]) not in METADATA_FORMATS:
        message = f"metadataPrefix={prefix} is not one of {', '.join(METADATA_FORMATS)}"
        raise ProtocolError("cannotDisseminateFormat", message)
    return prefix


def _find_header(identifier: str) -> Header:
    """A recording that was never public gets the same error as one that does not exist."""
    public_id = identifier.removeprefix(_get_identifier_prefix())
    if public_id != identifier and (headers := harvesting.list_headers(Selection(public_id=public_id))):
        return headers[0]
    raise ProtocolError("idDoesNotExist", "identifier is unknown in this repository")


def _add_records(parent: Element, headers: Sequence[Header], prefix: str, urls: PublicUrls) -> None:
    records, publisher = harvesting.load_public_records(headers), SiteIdentity().name
    identifier_prefix = _get_identifier_prefix()
    for header in headers:
        element, record = add_element(parent, "record"), records.get(header.public_id)
        _add_header(element, header._replace(is_withdrawn=record is None), identifier_prefix)
        if record:
            add_element(element, "metadata").append(build_metadata(prefix, record, urls, publisher))


def _add_header(parent: Element, header: Header, identifier_prefix: str) -> None:
    element = add_element(parent, "header")
    if header.is_withdrawn:
        element.set("status", "deleted")
    add_element(element, "identifier", identifier_prefix + header.public_id)
    add_element(element, "datestamp", format_datestamp(header.modified_at))
    if header.collection_slug:
        add_element(element, "setSpec", header.collection_slug)


VERB_HANDLERS = {
    "GetRecord": get_record,
    "Identify": describe_repository,
    "ListIdentifiers": list_items,
    "ListMetadataFormats": list_formats,
    "ListRecords": list_items,
    "ListSets": list_sets,
}

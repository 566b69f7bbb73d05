"""Parses untrusted XML, and serializes element trees."""

import re

from lxml import etree

from ingest.errors import TranscriptError

Element = etree._Element

MAX_XML_DEPTH = 256  # libxml2 enforces this unless `huge_tree` is set.
XML_LANGUAGE_ATTRIBUTE = "{http://www.w3.org/XML/1998/namespace}lang"
ENCODING_DECLARATION = re.compile(rb"""<\?xml[^>]{0,100}encoding=["']([\w-]+)""")
SUPPORTED_ENCODING = re.compile(r"utf.*|(us-)?ascii|iso-?8859-1|latin-?1|(windows-|cp)125[26]", re.IGNORECASE)


def check_declared_encoding(content: bytes, text: str) -> None:
    """Refuse XML in a declared encoding that `decode_text` would silently take for another."""
    match = ENCODING_DECLARATION.match(content)
    if match and not SUPPORTED_ENCODING.fullmatch(name := match[1].decode()) and text.encode() != content:
        raise TranscriptError(f"encoding={name} is not supported; save the file as UTF-8")


def parse_xml(text: str) -> Element:
    """Return the root element. No DTD or entity is loaded, so the parser opens no file or URL."""
    parser = etree.XMLParser(
        encoding="utf-8",  # `text` is decoded already, whatever its declaration states.
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(text.lstrip().encode("utf-8"), parser)
    except etree.XMLSyntaxError as error:
        if "Excessive depth" in error.msg:
            raise TranscriptError(f"the XML is nested deeper than {MAX_XML_DEPTH} elements") from error
        raise TranscriptError(f"invalid XML: {error.msg}") from error
    if (entity := next(root.iter(etree.Entity), None)) is not None:
        raise TranscriptError(f"{locate_element(entity)}: the XML entity {entity.text} is not allowed")
    return root


def locate_element(element: Element) -> str:
    return f"line {element.sourceline}"


def serialize_xml(root: Element, doctype: str = "") -> str:
    body = etree.tostring(root, encoding="unicode", pretty_print=True)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{doctype}{body}'

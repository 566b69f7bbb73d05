"""Reads and writes transcript files. Imports no Django."""

from ingest.formats.document import Document
from ingest.formats.reading import TRANSCRIPT_SUFFIXES, read_document, read_transcript
from ingest.formats.writing import FORMAT_NAMES, OUTPUT_FORMATS, write_transcript

__all__ = [
    "FORMAT_NAMES",
    "OUTPUT_FORMATS",
    "TRANSCRIPT_SUFFIXES",
    "Document",
    "read_document",
    "read_transcript",
    "write_transcript",
]

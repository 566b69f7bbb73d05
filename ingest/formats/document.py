"""The content of a transcript file, and the text rules that all readers share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from asr.transcript import Segment
from ingest.description.metadata import clean_characters
from ingest.formats.word_times import estimate_word_times, validate_span


@dataclass(frozen=True, slots=True)
class IndexPoint:
    start: float
    title: str
    summary: str
    keywords: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Document:
    """A file has timed segments or untimed lines. Only an OHMS record may have neither."""

    segments: list[Segment] = field(default_factory=list)
    untimed_lines: list[Segment] = field(default_factory=list)  # `start` and `end` are 0.
    untimed_text: str = ""  # The same lines with their speaker labels as written.
    translations: list[Segment] = field(default_factory=list)  # An untimed one ends at 0.
    index_points: list[IndexPoint] = field(default_factory=list)
    catalog_record: Mapping[str, str] = field(default_factory=dict)  # Metadata, as cells by header.


def clean_text(text: str) -> str:
    """Collapse whitespace and drop empty lines. Line breaks stay, because they may separate verse lines."""
    if text.isascii() and text.isalnum():  # Writers call this for each word.
        return text
    lines = (" ".join(line.split()) for line in clean_characters(text).splitlines())
    return "\n".join(filter(None, lines))


def clean_name(name: str | None) -> str:
    return clean_text(name or "").replace("\n", " ")


def build_segment(start: float, end: float, text: str, speaker: str | None, location: str) -> Segment:
    """Return a segment with estimated word times. `location` names it in an error message."""
    validate_span(start, end, location)
    start, end, text = round(abs(start), 3), round(end, 3), clean_text(text)  # Praat writes -0.
    return Segment(start, end, text, "", estimate_word_times(text, start, end), clean_name(speaker) or None)


def get_main_language(segments: Iterable[Segment]) -> str:
    return next((segment.language for segment in segments if segment.language), "")

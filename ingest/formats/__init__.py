"""Reads and writes transcript files. Imports no Django."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from asr.text_files import decode_text
from asr.transcript import Segment
from ingest.errors import TranscriptError
from ingest.formats.plain_text import write_plain_text
from ingest.formats.subtitles import parse_subtitles, write_srt, write_vtt
from ingest.formats.transcript_json import parse_json, write_json

# In order of preference when a recording has several transcripts: JSON has word times, WebVTT has speakers.
PARSERS: dict[str, Callable[[str], list[Segment]]] = {
    ".json": parse_json,
    ".vtt": parse_subtitles,
    ".webvtt": parse_subtitles,
    ".srt": parse_subtitles,
}
WRITERS: dict[str, Callable[[Sequence[Segment]], str]] = {
    "json": write_json,
    "txt": write_plain_text,
    "vtt": write_vtt,
    "srt": write_srt,
}
FORMAT_NAMES = tuple(WRITERS)
CONTENT_TYPES = {
    "json": "application/json",
    "txt": "text/plain",
    "vtt": "text/vtt",
    "srt": "application/x-subrip",
}
MAX_TRANSCRIPT_BYTES = 100_000_000


def read_transcript(path: Path) -> list[Segment]:
    """Return the segments of `path` in order of start time. `language` is empty unless the file states it."""
    try:
        return _parse_file(path)
    except TranscriptError as error:
        raise type(error)(f"{path}: {error}") from error


def write_transcript(segments: Iterable[Segment], format_name: str) -> str:
    """Return `segments` as the content of a file; `format_name` is one of FORMAT_NAMES."""
    return WRITERS[format_name](list(segments))


def _parse_file(path: Path) -> list[Segment]:
    parse = PARSERS.get(path.suffix.lower())
    if parse is None:
        raise TranscriptError(f"the suffix is not one of {', '.join(PARSERS)}")
    if path.stat().st_size > MAX_TRANSCRIPT_BYTES:
        raise TranscriptError(f"the transcript is larger than {MAX_TRANSCRIPT_BYTES // 10**6} MB")
    try:
        segments = parse(decode_text(path.read_bytes()))
    except UnicodeDecodeError as error:
        raise TranscriptError(
            f"byte {error.start} is not valid {error.encoding}; save the file as UTF-8"
        ) from error
    if not segments:
        raise TranscriptError("the file has no timed text")
    return sorted(segments, key=lambda segment: segment.start)

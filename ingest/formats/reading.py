"""Chooses the parser for a transcript file, by suffix and, for XML, by root element."""

from pathlib import Path

from lxml import etree

from asr.text_files import decode_text
from asr.transcript import Segment
from ingest.errors import NotATranscriptError, TranscriptError
from ingest.formats.document import Document
from ingest.formats.docx import extract_docx_text
from ingest.formats.elan import parse_elan
from ingest.formats.nist import parse_ctm, parse_stm
from ingest.formats.ohms import parse_ohms
from ingest.formats.plain_text import parse_plain_text
from ingest.formats.subtitles import has_timing_line, parse_subtitles
from ingest.formats.textgrid import parse_textgrid
from ingest.formats.transcriber import parse_transcriber
from ingest.formats.transcript_json import parse_json
from ingest.formats.utterances import build_utterances
from ingest.formats.xml_files import check_declared_encoding, parse_xml

# In order of preference when a recording has several transcripts: word times, then speakers, then cues.
TIMED_SUFFIXES = (".json", ".eaf", ".textgrid", ".trs", ".vtt", ".webvtt", ".ctm", ".stm", ".srt", ".xml")
UNTIMED_SUFFIXES = (".txt", ".docx")
TRANSCRIPT_SUFFIXES = TIMED_SUFFIXES + UNTIMED_SUFFIXES
MAX_TRANSCRIPT_BYTES = 100_000_000


def read_document(path: Path, recording_name: str | None = None) -> Document:
    """Return the content of `path`, with segments in order of start time.

    With `recording_name`, return the utterances of that one recording instead of every annotation.
    """
    try:
        document = _parse_file(path, recording_name)
    except UnicodeDecodeError as error:
        raise TranscriptError(
            f"{path}: byte {error.start} is not valid {error.encoding}; save the file as UTF-8"
        ) from error
    except TranscriptError as error:
        raise type(error)(f"{path}: {error}") from error
    document.segments.sort(key=lambda segment: segment.start)
    return document


def read_transcript(path: Path) -> list[Segment]:
    """Return the timed segments of `path`. `language` is empty unless the file states it."""
    if segments := read_document(path).segments:
        return segments
    raise TranscriptError(f"{path}: the file has no timed text")


def _parse_file(path: Path, recording_name: str | None) -> Document:
    suffix = path.suffix.lower()
    if suffix not in TRANSCRIPT_SUFFIXES:
        raise TranscriptError(f"the suffix is not one of {', '.join(TRANSCRIPT_SUFFIXES)}")
    if path.stat().st_size > MAX_TRANSCRIPT_BYTES:
        raise TranscriptError(f"the transcript is larger than {MAX_TRANSCRIPT_BYTES // 10**6} MB")
    text = extract_docx_text(path) if suffix == ".docx" else _read_text(path)
    has_word_segments = suffix in (".textgrid", ".ctm")
    translations: list[Segment] = []
    if suffix in UNTIMED_SUFFIXES and not has_timing_line(text):
        if (document := parse_plain_text(text)).untimed_lines:
            return document
        raise TranscriptError("the file has no text")
    if suffix in (".eaf", ".trs", ".xml"):
        root = parse_xml(text)
        root_name = etree.QName(root).localname
        if root_name == "ROOT" and root.find("{*}record") is not None:
            return parse_ohms(root)
        if root_name not in ("ANNOTATION_DOCUMENT", "Trans"):
            raise NotATranscriptError(
                f"the root element <{root_name}> is not that of ELAN, Transcriber or OHMS"
            )
        has_word_segments = root_name == "ANNOTATION_DOCUMENT"
        if has_word_segments:
            segments, translations = parse_elan(root, separates_translations=recording_name is not None)
        else:
            segments = parse_transcriber(root)
    elif suffix in (".ctm", ".stm"):
        segments = _select_recording(parse_ctm(text) if suffix == ".ctm" else parse_stm(text), recording_name)
    else:
        segments = {".json": parse_json, ".textgrid": parse_textgrid}.get(suffix, parse_subtitles)(text)
    if recording_name is not None and has_word_segments:
        segments = build_utterances(segments)
    if not segments and not translations:
        raise TranscriptError("the file has no timed text")
    return Document(segments, translations=translations)


def _read_text(path: Path) -> str:
    content = path.read_bytes()
    text = decode_text(content)
    check_declared_encoding(content, text)
    return text


def _select_recording(recordings: dict[str, list[Segment]], name: str | None) -> list[Segment]:
    if name is None or len(recordings) < 2:
        return [segment for segments in recordings.values() for segment in segments]
    if name not in recordings:
        raise TranscriptError(f"the file covers {len(recordings)} recordings, and none is named {name!r}")
    return recordings[name]

"""The table of output formats."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from asr.transcript import Segment
from ingest.formats.elan import write_elan
from ingest.formats.nist import write_ctm, write_stm
from ingest.formats.plain_text import write_plain_text
from ingest.formats.subtitles import write_srt, write_vtt
from ingest.formats.textgrid import write_textgrid
from ingest.formats.transcriber import write_transcriber
from ingest.formats.transcript_json import write_json, write_whisper_json


class OutputFormat(NamedTuple):
    suffix: str
    content_type: str
    write: Callable[[Sequence[Segment], str], str]  # Takes the segments and the media file's name.


OUTPUT_FORMATS = {
    "json": OutputFormat(".json", "application/json", lambda segments, _: write_json(segments)),
    "txt": OutputFormat(".txt", "text/plain", lambda segments, _: write_plain_text(segments)),
    "vtt": OutputFormat(".vtt", "text/vtt", lambda segments, _: write_vtt(segments)),
    "srt": OutputFormat(".srt", "application/x-subrip", lambda segments, _: write_srt(segments)),
    "trs": OutputFormat(".trs", "application/xml", write_transcriber),
    "eaf": OutputFormat(".eaf", "application/xml", write_elan),
    "textgrid": OutputFormat(".TextGrid", "text/plain", lambda segments, _: write_textgrid(segments)),
    "ctm": OutputFormat(".ctm", "text/plain", write_ctm),
    "stm": OutputFormat(".stm", "text/plain", write_stm),
    "whisper": OutputFormat(".json", "application/json", lambda segments, _: write_whisper_json(segments)),
}
FORMAT_NAMES = tuple(OUTPUT_FORMATS)


def write_transcript(segments: Iterable[Segment], format_name: str, media_name: str = "recording") -> str:
    """Return `segments` as the content of a file. ELAN, Transcriber, CTM and STM record `media_name`."""
    # Only Raadi's JSON can hold a decoded segment that has roots but no words.
    selected = [segment for segment in segments if segment.text or format_name == "json"]
    return OUTPUT_FORMATS[format_name].write(selected, media_name)

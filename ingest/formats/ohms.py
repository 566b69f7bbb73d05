"""Reads the transcript of an OHMS (Oral History Metadata Synchronizer) record."""

import re
from itertools import accumulate, pairwise

from ingest.errors import TranscriptError
from ingest.formats.document import Document, build_segment
from ingest.formats.plain_text import parse_plain_text
from ingest.formats.subtitles import TIME, parse_subtitles
from ingest.formats.xml_files import Element

PLACEHOLDER_TEXT = "No transcript."
# The step in minutes, then the line and word at each step: "1:|13(3)|19(14)".
SYNC_STEP = re.compile(r"\s*(\d{0,3}\.?\d{1,3}):")
SYNC_MARK = re.compile(r"\|(\d{1,9})\((\d{1,9})\)")
FOOTNOTE_REFERENCE = re.compile(r"\[\[footnote\]\]\s*\d*\s*\[\[/footnote\]\]")
# OHMS ends the last cue at 0 when the record has no duration.
OPEN_TIMING = re.compile(rf"(?m)^({TIME}) --> 00:00:00\.000")


def parse_ohms(root: Element) -> Document:
    if (vtt_text := root.findtext("{*}record/{*}vtt_transcript", "")).strip():
        return Document(parse_subtitles(OPEN_TIMING.sub(r"\1 --> \1", vtt_text)))
    text = root.findtext("{*}record/{*}transcript", "").partition("[[footnotes]]")[0]
    text = FOOTNOTE_REFERENCE.sub("", text)
    if text.strip() in ("", PLACEHOLDER_TEXT):
        return Document()
    sync = root.findtext("{*}record/{*}sync", "")
    marks = [(int(line), int(word)) for line, word in SYNC_MARK.findall(sync)]
    if not marks:
        return parse_plain_text(text)
    step = SYNC_STEP.match(sync)
    return _split_at_marks(text, marks, 60 * float(step[1]) if step else 60.0)


def _split_at_marks(text: str, marks: list[tuple[int, int]], step: float) -> Document:
    lines = [line.split() for line in text.split("\n")]
    line_offsets = list(accumulate(map(len, lines), initial=0))
    # Each word carries the separator after it, so that spans keep their line breaks.
    words = [
        word + (" " if index < len(line) else "\n") for line in lines for index, word in enumerate(line, 1)
    ]
    offsets = [0]
    for line_number, word_number in marks:
        line_index = min(max(line_number - 1, 0), len(lines))
        line_end = line_offsets[min(line_index + 1, len(lines))]
        offsets.append(min(line_offsets[line_index] + max(word_number - 1, 0), line_end))
        if offsets[-1] < offsets[-2]:
            raise TranscriptError(f"the sync mark {line_number}({word_number}) precedes the one before it")
    return Document(
        [
            build_segment(index * step, (index + 1) * step, "".join(words[first:last]), None, "sync")
            for index, (first, last) in enumerate(pairwise([*offsets, len(words)]))
            if first < last
        ]
    )

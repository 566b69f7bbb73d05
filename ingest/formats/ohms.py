"""Reads the transcript, translation and index of an OHMS (Oral History Metadata Synchronizer) record."""

import re
from dataclasses import replace
from itertools import accumulate, pairwise

from ingest.description.language_codes import find_language_code
from ingest.errors import TranscriptError
from ingest.formats.catalog.ohms import parse_ohms_record
from ingest.formats.document import Document, IndexPoint, build_segment, clean_text
from ingest.formats.plain_text import parse_plain_text
from ingest.formats.subtitles import TIME, parse_subtitles
from ingest.formats.word_times import parse_seconds
from ingest.formats.xml_files import Element, locate_element

PLACEHOLDER_TEXT = re.compile(r"(No (\w+ )?transcript[^.\n]{0,40}\.)?")
# The step in minutes, then the line and word at each step: "1:|13(3)|19(14)".
SYNC_STEP = re.compile(r"\s*(\d{0,3}\.?\d{1,3}):")
SYNC_MARK = re.compile(r"\|(\d{1,9})\((\d{1,9})\)")
FOOTNOTE_REFERENCE = re.compile(r"\[\[footnote\]\]\s*\d*\s*\[\[/footnote\]\]")
# OHMS ends the last cue at 0 when the record has no duration.
OPEN_TIMING = re.compile(rf"(?m)^({TIME}) --> 00:00:00\.000")


def parse_ohms(root: Element) -> Document:
    record = root.find("{*}record")
    assert record is not None
    # The elements with the suffix "_alt" hold the translation.
    language = find_language_code(_find_text(record, "transcript_alt_lang")) or "en"
    translation = _parse_transcript(record, "_alt")
    points = record.findall("{*}index/{*}point")
    document, spoken_language = (
        _parse_transcript(record, ""),
        find_language_code(_find_text(record, "language")),
    )
    return replace(
        document,
        segments=[replace(item, language=spoken_language or item.language) for item in document.segments],
        translations=[
            replace(item, language=language) for item in translation.segments + translation.untimed_lines
        ],
        index_points=[point for point in map(_parse_index_point, points) if point.title],
        catalog_record=parse_ohms_record(record),
    )


def _parse_index_point(point: Element) -> IndexPoint:
    """A bilingual index gives one chapter, which is found in both languages."""

    def list_texts(*names: str) -> list[str]:
        return [
            text for name in names for suffix in ("", "_alt") if (text := _find_text(point, name + suffix))
        ]

    start = parse_seconds(point.findtext("{*}time"), locate_element(point))
    titles, summaries = list_texts("title"), list_texts("synopsis")
    title = titles[0] if titles else next(iter(summaries + list_texts("partial_transcript")), "")[:80]
    keywords = (item.strip() for text in list_texts("keywords", "subjects") for item in text.split(";"))
    return IndexPoint(start, title, "\n".join(titles[1:] + summaries), tuple(filter(None, keywords)))


def _find_text(element: Element, name: str) -> str:
    return clean_text(element.findtext(f"{{*}}{name}", ""))


def _parse_transcript(record: Element, suffix: str) -> Document:
    if (vtt_text := record.findtext(f"{{*}}vtt_transcript{suffix}", "")).strip():
        return Document(parse_subtitles(OPEN_TIMING.sub(r"\1 --> \1", vtt_text)))
    text = record.findtext(f"{{*}}transcript{suffix}", "").partition("[[footnotes]]")[0]
    text = FOOTNOTE_REFERENCE.sub("", text)
    if PLACEHOLDER_TEXT.fullmatch(text.strip()):
        return Document()
    sync = record.findtext(f"{{*}}sync{suffix}", "")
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

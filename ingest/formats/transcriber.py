"""Reads and writes Transcriber files (trans-14.dtd)."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePath

from lxml import etree

from asr.transcript import Segment
from ingest.formats.document import build_segment, clean_name, clean_text, get_main_language
from ingest.formats.word_times import estimate_word_times, parse_seconds, round_span
from ingest.formats.xml_files import XML_LANGUAGE_ATTRIBUTE, Element, locate_element, serialize_xml

DOCTYPE = '<!DOCTYPE Trans SYSTEM "trans-14.dtd">\n'


def parse_transcriber(root: Element) -> list[Segment]:
    """Return a segment per Sync span and speaker. Events and comments are not speech."""
    names = {speaker.get("id"): speaker.get("name") for speaker in root.iter("Speaker")}
    language = root.get(XML_LANGUAGE_ATTRIBUTE, "")
    return [
        replace(segment, language=language)
        for turn in root.iter("Turn")
        for segment in _parse_turn(turn, [names.get(key, key) for key in turn.get("speaker", "").split()])
        if segment.text
    ]


def write_transcriber(segments: Sequence[Segment], media_name: str) -> str:
    root = etree.Element("Trans", audio_filename=PurePath(clean_name(media_name)).stem)
    if (language := get_main_language(segments)).replace("-", "").isalnum():
        root.set(XML_LANGUAGE_ATTRIBUTE, language)
    speakers = etree.SubElement(root, "Speakers")
    times, parts = _partition_timeline(segments)
    section = etree.SubElement(etree.SubElement(root, "Episode"), "Section", type="report")
    section.attrib.update({"startTime": "0.000", "endTime": f"{times[-1] / 1000:.3f}"})
    speaker_ids: dict[str, str] = {}
    for index, (start, end) in enumerate(pairwise(f"{time / 1000:.3f}" for time in times)):
        turn = etree.SubElement(section, "Turn", startTime=start, endTime=end)
        names = [name for name, _ in parts[index]]
        if len(names) > 1 or any(names):
            keys = [speaker_ids.setdefault(name, f"spk{len(speaker_ids) + 1}") for name in names]
            turn.set("speaker", " ".join(keys))
        turn.text = "\n"
        marker = etree.SubElement(turn, "Sync", time=start)
        marker.tail = "\n"
        for number, (_, text) in enumerate(parts[index], 1):
            if len(names) > 1:
                marker = etree.SubElement(turn, "Who", nb=str(number))
            marker.tail = f"\n{text}\n"
    for name, key in speaker_ids.items():
        etree.SubElement(speakers, "Speaker", id=key, name=name)
    return serialize_xml(root, DOCTYPE)


def _parse_turn(turn: Element, speakers: list[str | None]) -> Iterator[Segment]:
    location = locate_element(turn)
    speakers_by_number = {str(number): speaker for number, speaker in enumerate(speakers, 1)}
    times = [parse_seconds(turn.get("startTime"), location)]
    number = "1"
    # Text pieces by Sync span and speaker number.
    pieces = defaultdict(list, {(0, number): [(turn.text or "").strip()]})
    for child in turn:
        if child.tag == "Sync":
            times.append(parse_seconds(child.get("time"), locate_element(child)))
            number = "1"
        elif child.tag == "Who":
            number = child.get("nb", "1")
        pieces[len(times) - 1, number].append((child.tail or "").strip())
    times.append(parse_seconds(turn.get("endTime"), location))
    for (index, number), texts in pieces.items():
        if any(texts):
            speaker = speakers_by_number.get(number)
            yield build_segment(times[index], times[index + 1], " ".join(texts), speaker, location)


def _partition_timeline(segments: Sequence[Segment]) -> tuple[list[int], dict[int, list[tuple[str, str]]]]:
    """Return the turn boundaries in milliseconds, and the speakers and texts by turn index.

    Turns cannot overlap, so a segment is divided by word times where another starts or ends inside it.
    """
    times = sorted({0, *(time for segment in segments for time in round_span(segment))})
    parts = defaultdict(list)
    for segment in segments:
        first_index, end_index = (bisect_left(times, time) for time in round_span(segment))
        lines = [line.split() for line in clean_text(segment.text).splitlines()]
        words = segment.words
        if len(words) != sum(map(len, lines)):
            words = estimate_word_times(clean_text(segment.text), segment.start, segment.end)
        midpoints = (500 * (word.start + word.end) for word in words)
        pieces = defaultdict(list)
        index = first_index
        for line in lines:
            for text in line:
                index = min(max(bisect_right(times, next(midpoints)) - 1, index), end_index - 1)
                pieces[index].append(text)
            pieces[index].append("\n")
        for index, texts in pieces.items():
            parts[index].append((clean_name(segment.speaker), clean_text(" ".join(texts))))
    return times, parts

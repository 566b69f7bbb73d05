"""Reads ELAN annotation files, and writes EAF 3.0."""

import mimetypes
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count, pairwise
from urllib.parse import quote

from lxml import etree

from asr.transcript import Segment
from ingest.description.folding import fold_label
from ingest.description.language_codes import find_language_code, find_named_language
from ingest.errors import TranscriptError
from ingest.formats.document import build_segment, clean_text
from ingest.formats.tiers import WORD_TIER_SUFFIX, build_tiers, flatten_tiers, get_tier_speaker
from ingest.formats.word_times import parse_seconds
from ingest.formats.xml_files import Element, locate_element, serialize_xml

SCHEMA_LOCATION_ATTRIBUTE = "{http://www.w3.org/2001/XMLSchema-instance}noNamespaceSchemaLocation"
SCHEMA_URL = "http://www.mpi.nl/tools/elan/EAFv3.0.xsd"
MAX_TIER_DEPTH = 8
# Words in a tier's name or type, with the language that they suggest. "ft" and "fg" are Toolbox markers.
TRANSLATION_WORDS = {
    **dict.fromkeys(("translation", "translations", "ft", "fte", "fg"), "en"),
    **dict.fromkeys(("traduction", "trad"), "fr"),
    **dict.fromkeys((fold_label("ترجمة"), fold_label("الترجمة")), "ar"),
    "turjumaad": "so",
}


def parse_elan(root: Element, *, separates_translations: bool) -> tuple[list[Segment], list[Segment]]:
    """Return the annotations of the top-level tiers, and those of the translation tiers.

    A top-level translation tier is in both lists, unless `separates_translations` is set.
    """
    times = _parse_time_slots(root)
    tiers_by_name = {tier.get("TIER_ID"): tier for tier in root.iterfind("TIER")}
    annotations_by_id = {item.get("ANNOTATION_ID"): item for item in root.iterfind("TIER/ANNOTATION/*")}
    tiers = []
    translations: list[Segment] = []
    for tier in root.iterfind("TIER"):
        name, parent_name = tier.get("TIER_ID", ""), tier.get("PARENT_REF")
        if language := _find_translation_language(tier, tiers_by_name.get(parent_name or "")):
            translations += _parse_translations(tier, language, annotations_by_id, times)
            if separates_translations:
                continue
        if parent_name is None or name == parent_name + WORD_TIER_SUFFIX:
            speaker = tier.get("PARTICIPANT") or get_tier_speaker(name)
            annotations = tier.iterfind("ANNOTATION/ALIGNABLE_ANNOTATION")
            segments = (_parse_annotation(annotation, times, speaker) for annotation in annotations)
            tiers.append((name, [segment for segment in segments if segment.text]))
    return flatten_tiers(tiers), translations


def write_elan(segments: Sequence[Segment], media_name: str) -> str:
    date = datetime.now(UTC).isoformat(timespec="seconds")
    root = etree.Element("ANNOTATION_DOCUMENT", AUTHOR="", DATE=date, FORMAT="3.0", VERSION="3.0")
    root.set(SCHEMA_LOCATION_ATTRIBUTE, SCHEMA_URL)
    header = etree.SubElement(root, "HEADER", TIME_UNITS="milliseconds")
    if (media_type := mimetypes.guess_type(media_name)[0] or "").startswith(("audio/", "video/")):
        url = f"./{quote(media_name, errors='replace')}"
        etree.SubElement(
            header, "MEDIA_DESCRIPTOR", MEDIA_URL=url, RELATIVE_MEDIA_URL=url, MIME_TYPE=media_type
        )
    time_order = etree.SubElement(root, "TIME_ORDER")
    slots: list[tuple[int, Element, str]] = []
    annotation_numbers = count(1)
    for tier in build_tiers(segments):
        utterance_attributes = {"TIER_ID": tier.name, "LINGUISTIC_TYPE_REF": "utterance"}
        word_attributes = {"TIER_ID": tier.name + WORD_TIER_SUFFIX, "LINGUISTIC_TYPE_REF": "word"}
        for attributes, intervals in (
            (utterance_attributes, tier.intervals),
            (word_attributes | {"PARENT_REF": tier.name}, tier.word_intervals),
        ):
            if not intervals:
                continue
            tier_element = etree.SubElement(root, "TIER", attributes, PARTICIPANT=tier.speaker)
            for start, end, text in intervals:
                annotation = etree.SubElement(
                    etree.SubElement(tier_element, "ANNOTATION"), "ALIGNABLE_ANNOTATION"
                )
                annotation.set("ANNOTATION_ID", f"a{next(annotation_numbers)}")
                etree.SubElement(annotation, "ANNOTATION_VALUE").text = text
                slots += [(start, annotation, "TIME_SLOT_REF1"), (end, annotation, "TIME_SLOT_REF2")]
    for number, (time, annotation, attribute) in enumerate(sorted(slots, key=lambda slot: slot[0]), 1):
        etree.SubElement(time_order, "TIME_SLOT", TIME_SLOT_ID=f"ts{number}", TIME_VALUE=str(time))
        annotation.set(attribute, f"ts{number}")
    etree.SubElement(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="utterance", TIME_ALIGNABLE="true")
    etree.SubElement(
        root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="word", TIME_ALIGNABLE="true", CONSTRAINTS="Included_In"
    )
    etree.SubElement(root, "CONSTRAINT", STEREOTYPE="Included_In")
    return serialize_xml(root)


def _parse_time_slots(root: Element) -> dict[str | None, float]:
    """Return seconds by slot id. Slots without a value are spaced evenly between their neighbors."""
    slots = root.findall("TIME_ORDER/TIME_SLOT")
    # Annotation times count from this position in the media file.
    media = root.find("HEADER/MEDIA_DESCRIPTOR")
    origin = 0.0 if media is None else parse_seconds(media.get("TIME_ORIGIN", "0"), locate_element(media))
    anchors = [
        (index, (origin + parse_seconds(slot.get("TIME_VALUE"), locate_element(slot))) / 1000)
        for index, slot in enumerate(slots)
        if slot.get("TIME_VALUE")
    ]
    times = {slots[index].get("TIME_SLOT_ID"): time for index, time in anchors}
    for (first, start), (last, end) in pairwise(anchors):
        for index in range(first + 1, last):
            times[slots[index].get("TIME_SLOT_ID")] = start + (end - start) * (index - first) / (last - first)
    return times


def _find_translation_language(tier: Element, parent: Element | None) -> str | None:
    """A translation tier is named as one, or depends on a top-level tier and is in another language."""
    words = fold_label(
        f"{tier.get('TIER_ID', '').partition('@')[0]} {tier.get('LINGUISTIC_TYPE_REF')}"
    ).split()
    named_languages = (find_named_language(word) for word in words if word not in TRANSLATION_WORDS)
    language = _get_declared_language(tier) or next(filter(None, named_languages), None)
    if default_language := next(filter(None, map(TRANSLATION_WORDS.get, words)), None):
        return language or default_language
    if (
        parent is None
        or parent.get("PARENT_REF")
        or tier.find("ANNOTATION/*[@PREVIOUS_ANNOTATION]") is not None
    ):
        return None
    parent_language, name = _get_declared_language(parent), tier.get("TIER_ID", "").partition("@")[0]
    language = find_language_code(name) if len(name) > 3 else None  # A tier such as "English".
    if parent_language:
        language = _get_declared_language(tier) or language
    return language if language and language != parent_language else None


def _get_declared_language(tier: Element) -> str | None:
    code = find_language_code(tier.get("LANG_REF", ""))
    return None if code == "und" else code


def _parse_translations(
    tier: Element, language: str, annotations_by_id: dict[str | None, Element], times: dict[str | None, float]
) -> Iterator[Segment]:
    for annotation in tier.iterfind("ANNOTATION/*"):
        timed = annotation
        for _depth in range(MAX_TIER_DEPTH):
            timed = annotations_by_id.get(timed.get("ANNOTATION_REF", ""), timed)
        if text := clean_text(annotation.findtext("ANNOTATION_VALUE", "")):
            span = _parse_annotation(timed, times, "")
            segment = build_segment(span.start, span.end, text, None, locate_element(annotation))
            yield replace(segment, language=language)


def _parse_annotation(annotation: Element, times: dict[str | None, float], speaker: str) -> Segment:
    location = locate_element(annotation)
    try:
        start, end = times[annotation.get("TIME_SLOT_REF1")], times[annotation.get("TIME_SLOT_REF2")]
    except KeyError as error:
        raise TranscriptError(f"{location}: the time slot {error} is missing or has no time") from error
    return build_segment(start, end, annotation.findtext("ANNOTATION_VALUE", ""), speaker, location)

"""Reads and writes Raadi's transcript JSON."""

import json
import re
from collections.abc import Sequence
from typing import Any

from asr.transcript import Root, Segment, Word, serialize_transcript
from ingest.errors import NotATranscriptError, TranscriptError
from ingest.formats.word_times import estimate_word_times, validate_span

# JSON escapes can denote NUL and lone surrogates, which a database's text column rejects.
UNSTORABLE_CHARACTER = re.compile(r"[\x00\ud800-\udfff]")


def write_json(segments: Sequence[Segment]) -> str:
    return json.dumps(serialize_transcript(segments), ensure_ascii=False) + "\n"


def parse_json(text: str) -> list[Segment]:
    try:
        document = json.loads(text, parse_int=float)
    except (ValueError, RecursionError) as error:
        raise TranscriptError(f"invalid JSON: {error}") from error
    if not isinstance(document, dict) or "segments" not in document:
        raise NotATranscriptError('the JSON has no "segments" key')
    segments = [
        _parse_segment(item, f"segments[{index}]")
        for index, item in enumerate(_get_list(document, "segments", "transcript", dict))
    ]
    return [segment for segment in segments if segment.words]


def _parse_segment(item: dict[str, Any], location: str) -> Segment:
    start, end = _get_span(item, location)
    text = " ".join(_get_value(item, "text", location, str, "").split())
    word_items = _get_list(item, "words", location, dict)
    words: tuple[Word, ...] = ()
    # Other tools write the same layout with other word keys; their segments are timed as a whole.
    if all("text" in word_item for word_item in word_items):
        words = tuple(
            word
            for index, word_item in enumerate(word_items)
            if (word := _parse_word(word_item, f"{location}.words[{index}]")).text
        )
    roots = tuple(
        Root(*_get_span(root, f"{location}.roots"), _get_value(root, "text", f"{location}.roots", str))
        for root in _get_list(item, "roots", location, dict)
    )
    return Segment(
        start,
        end,
        text or " ".join(word.text for word in words),
        language=_get_value(item, "language", location, str, ""),
        words=words or estimate_word_times(text, start, end),
        speaker=_get_value(item, "speaker", location, str, "").strip() or None,
        roots=roots,
    )


def _parse_word(item: dict[str, Any], location: str) -> Word:
    confidence = _get_value(item, "confidence", location, float, 1.0)
    if not 0 <= confidence <= 1:
        raise TranscriptError(f"{location}: confidence={confidence} must be 0 to 1")
    text = _get_value(item, "text", location, str).strip()
    return Word(*_get_span(item, location), text, confidence, tuple(_get_list(item, "roots", location, str)))


def _get_span(item: dict[str, Any], location: str) -> tuple[float, float]:
    start, end = _get_value(item, "start", location, float), _get_value(item, "end", location, float)
    validate_span(start, end, location)
    return start, end


def _get_list(item: dict[str, Any], key: str, location: str, item_type: type) -> list[Any]:
    return [
        _check_type(value, f"{location}.{key}[{index}]", item_type)
        for index, value in enumerate(_get_value(item, key, location, list, []))
    ]


def _get_value(item: dict[str, Any], key: str, location: str, value_type: type, default: Any = None) -> Any:
    value = item.get(key)
    return _check_type(default if value is None else value, f"{location}.{key}", value_type)


def _check_type(value: Any, location: str, value_type: type) -> Any:
    if not isinstance(value, value_type):
        type_name = {float: "a number", str: "a string", list: "an array", dict: "an object"}[value_type]
        raise TranscriptError(f"{location} must be {type_name}, not {json.dumps(value)[:40]}")
    return UNSTORABLE_CHARACTER.sub("", value) if isinstance(value, str) else value

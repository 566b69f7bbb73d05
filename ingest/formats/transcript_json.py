"""Reads and writes Raadi's transcript JSON and Whisper's, which differ in their word keys."""

import json
from collections.abc import Sequence
from typing import Any

from asr.transcript import Root, Segment, Word, serialize_transcript
from ingest.errors import NotATranscriptError, TranscriptError
from ingest.formats.document import clean_characters, clean_name, clean_text, get_main_language
from ingest.formats.word_times import estimate_word_times, fill_word_times, validate_span

# Raadi and whisper-timestamped, Whisper and faster-whisper, WhisperX.
CONFIDENCE_KEYS = ("confidence", "probability", "score")


def write_json(segments: Sequence[Segment]) -> str:
    return json.dumps(serialize_transcript(segments), ensure_ascii=False) + "\n"


def write_untimed_json(text: str) -> str:
    return json.dumps({"segments": [], "text": text}, ensure_ascii=False) + "\n"


def write_whisper_json(segments: Sequence[Segment]) -> str:
    items = [
        {
            "id": index,
            "start": round(segment.start, 3),
            "end": round(segment.end, 3),
            "text": f" {segment.text}",
            "words": [
                {
                    "word": f" {word.text}",
                    "start": round(word.start, 3),
                    "end": round(word.end, 3),
                    "probability": round(word.confidence, 3),
                }
                for word in segment.words
            ],
            **({"speaker": segment.speaker} if segment.speaker else {}),
        }
        for index, segment in enumerate(segments)
    ]
    text = "".join(f" {segment.text}" for segment in segments)
    document = {"text": text, "segments": items, "language": get_main_language(segments) or None}
    return json.dumps(document, ensure_ascii=False) + "\n"


def parse_json(text: str) -> list[Segment]:
    try:
        document = json.loads(text, parse_int=float)
    except (ValueError, RecursionError) as error:
        raise TranscriptError(f"invalid JSON: {error}") from error
    if not isinstance(document, dict) or "segments" not in document:
        raise NotATranscriptError('the JSON has no "segments" key')
    # The OpenAI API names the language ("french") where Whisper itself gives its code.
    language = _get_value(document, "language", "transcript", str, "")
    segments = [
        _parse_segment(item, f"segments[{index}]", language if len(language) <= 3 else "")
        for index, item in enumerate(_get_list(document, "segments", "transcript", dict))
    ]
    return [segment for segment in segments if segment.text]


def _parse_segment(item: dict[str, Any], location: str, default_language: str) -> Segment:
    text = clean_text(_get_value(item, "text", location, str, ""))
    word_items = [
        _parse_word(word_item, f"{location}.words[{index}]")
        for index, word_item in enumerate(_get_list(item, "words", location, dict))
    ]
    # WhisperX can swap the start and end of a segment in which it timed no word.
    is_untimed = bool(word_items) and all(isinstance(word, str) for word in word_items)
    start, end = _get_span(item, location, may_be_swapped=is_untimed)
    words = fill_word_times(word_items, start, end)
    roots = tuple(
        Root(*_get_span(root, f"{location}.roots"), _get_value(root, "text", f"{location}.roots", str))
        for root in _get_list(item, "roots", location, dict)
    )
    return Segment(
        start,
        end,
        text or clean_text(" ".join(word.text for word in words)),
        language=_get_value(item, "language", location, str, default_language),
        words=words or estimate_word_times(text, start, end),
        speaker=clean_name(_get_value(item, "speaker", location, str, "")) or None,
        roots=roots,
    )


def _parse_word(item: dict[str, Any], location: str) -> Word | str:
    """Return only the text of a word without times, as WhisperX writes numerals."""
    text = _get_value(item, "word" if "word" in item else "text", location, str).strip()
    if item.get("start") is None or item.get("end") is None:
        return text
    confidence_key = next((key for key in CONFIDENCE_KEYS if key in item), CONFIDENCE_KEYS[0])
    confidence = _get_value(item, confidence_key, location, float, 1.0)
    if not 0 <= confidence <= 1:
        raise TranscriptError(f"{location}: confidence={confidence} must be 0 to 1")
    return Word(*_get_span(item, location), text, confidence, tuple(_get_list(item, "roots", location, str)))


def _get_span(item: dict[str, Any], location: str, *, may_be_swapped: bool = False) -> tuple[float, float]:
    start, end = _get_value(item, "start", location, float), _get_value(item, "end", location, float)
    if may_be_swapped and end < start:
        start, end = end, start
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
    return clean_characters(value) if isinstance(value, str) else value

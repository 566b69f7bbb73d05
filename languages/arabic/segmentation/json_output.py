"""The documented JSON form of a segmented dialogue."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

from languages.arabic.segmentation.clitics import split_inflections
from languages.arabic.segmentation.dialogue import Dialogue, Morpheme, Span, Turn, Unit
from languages.arabic.segmentation.phrases import list_phrases


def write_json(dialogue: Dialogue) -> str:
    return json.dumps(serialize_dialogue(dialogue), ensure_ascii=False, check_circular=False) + "\n"


def serialize_dialogue(dialogue: Dialogue) -> dict[str, Any]:
    """Return JSON values. Equal words share their `morphemes` and `parts`, which callers must not change."""
    serialize_morphemes = cache(_serialize_morphemes)
    return {
        "method": dialogue.method,
        "turns": [_serialize_turn(turn, serialize_morphemes) for turn in dialogue.turns],
        "units": [_serialize_unit(dialogue, unit) for unit in dialogue.units],
    }


def _serialize_turn(
    turn: Turn, serialize_morphemes: Callable[[tuple[Morpheme, ...]], dict[str, Any]]
) -> dict[str, Any]:
    return {
        "speaker": turn.speaker,
        "label_length": turn.label_length,
        "words": [
            {
                "text": text,
                "start": offset,
                "end": offset + len(text),
                **serialize_morphemes(morphemes),
                "canonical": canonical,
                "disfluency": disfluency,
            }
            for text, offset, morphemes, canonical, disfluency in turn.words
        ],
        "numbers": [number._asdict() for number in turn.numbers],
    }


def _serialize_morphemes(morphemes: tuple[Morpheme, ...]) -> dict[str, Any]:
    return {
        "morphemes": [{"text": morpheme.text, "upos": morpheme.upos} for morpheme in morphemes],
        "parts": [{"text": text, "role": role} for text, role in list_parts(morphemes)],
    }


def list_parts(morphemes: tuple[Morpheme, ...]) -> list[tuple[str, str]]:
    """Return the text and role of each piece of a word in the paper's finer cut."""
    parts = []
    follows_lam = False
    for text, upos, role in morphemes:
        parts += split_inflections(text, upos, follows_lam) if role == "stem" else [(text, role)]
        follows_lam = role == "proclitic" and text[0] == "ل"
    return parts


def _serialize_unit(dialogue: Dialogue, unit: Unit) -> dict[str, Any]:
    return {
        "unit_type": unit.unit_type,
        "spans": [span._asdict() for span in unit.spans],
        "host_index": unit.host_index,
        "phrases": [
            {"category": category, **Span(span.turn_index, indexes[0], indexes[-1] + 1)._asdict()}
            for span in unit.spans
            for category, indexes in list_phrases(dialogue, span)
        ],
    }

"""Arranges segmented dialogues as the rows, brackets and trees that the page's templates draw."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext_lazy as _

from languages.arabic.segmentation.dialogue import Dialogue, Disfluency, Turn, UnitType, Word
from languages.arabic.segmentation.json_output import list_parts
from languages.arabic.segmentation.phrases import list_phrases
from languages.arabic.segmentation.text_output import index_spans
from portal.segmentation.forms import METHOD_LABELS

UNIT_TYPE_LABELS = {
    UnitType.SIMPLE: _("simple"),
    UnitType.EMBEDDED: _("embedded"),
    UnitType.DISPERSED: _("dispersed"),
}
DISFLUENCY_LABELS = {
    Disfluency.HESITATION: _("hesitation"),
    Disfluency.REPETITION: _("repetition"),
    Disfluency.FALSE_START: _("false start"),
    Disfluency.SELF_CORRECTION: _("self-correction"),
}
_MAX_LANE_COUNT = 4


@dataclass(slots=True)
class Bracket:
    """The part of a unit that lies in one turn. `items` are runs of words and embedded brackets."""

    number: int
    unit_type: UnitType
    items: list["Bracket | list[Word]"] = field(default_factory=list)
    # The turn numbers of the neighboring parts of a dispersed unit.
    previous_turn: int | None = None
    next_turn: int | None = None
    differs: bool = False


def lay_out_stages(dialogues: Sequence[Dialogue], method: str) -> dict[str, Any]:
    """Return the template context for the same text segmented by each method, of which `method` is shown."""
    selected = next(dialogue for dialogue in dialogues if dialogue.method == method)
    brackets = [_build_brackets(dialogue, selected) for dialogue in dialogues]
    own_brackets, lanes = brackets[dialogues.index(selected)], _draw_lanes(selected)
    rows = [
        {
            "number": index + 1,
            "speaker": turn.speaker,
            "words": _describe_words(turn),
            "brackets": own_brackets[index],
            "lanes": [lane.get(index, "") for lane in lanes],
            "comparison": [
                (METHOD_LABELS[dialogue.method], turns[index])
                for dialogue, turns in zip(dialogues, brackets, strict=True)
            ],
        }
        for index, turn in enumerate(selected.turns)
        if own_brackets[index]
    ]
    return {"rows": rows, "trees": _build_trees(selected), "method_label": METHOD_LABELS[method]}


def _describe_words(turn: Turn) -> list[dict[str, Any]]:
    number_indexes = {index for start, end, _value in turn.numbers for index in range(start, end)}
    return [
        {
            "word": word,
            "parts": [text for text, role in list_parts(word.morphemes) if role != "punctuation"],
            "disfluency_label": DISFLUENCY_LABELS[word.disfluency] if word.disfluency else "",
            "is_number": index in number_indexes,
        }
        for index, word in enumerate(turn.words)
        if index >= turn.label_length
    ]


def _build_brackets(dialogue: Dialogue, reference: Dialogue) -> list[list[Bracket]]:
    """Return each turn's outermost brackets. Those of a unit that `reference` lacks are marked."""
    reference_units = {(unit.unit_type, unit.spans) for unit in reference.units}
    turn_brackets = []
    for turn_index, spans in enumerate(index_spans(dialogue)):
        brackets: dict[int, Bracket] = {}
        for span, unit_index in spans:
            unit = dialogue.units[unit_index]
            bracket = brackets.get(unit_index)
            if bracket is None:
                turn_numbers = [part.turn_index + 1 for part in unit.spans]
                bracket = Bracket(unit_index + 1, unit.unit_type, differs=unit[:2] not in reference_units)
                bracket.previous_turn = max(
                    (item for item in turn_numbers if item <= turn_index), default=None
                )
                bracket.next_turn = min(
                    (item for item in turn_numbers if item > turn_index + 1), default=None
                )
                if unit.host_index is None:
                    brackets[unit_index] = bracket
                else:
                    brackets[unit.host_index].items.append(bracket)
            bracket.items.append(dialogue.turns[turn_index].words[span.start_index : span.end_index])
        turn_brackets.append(list(brackets.values()))
    return turn_brackets


def _draw_lanes(dialogue: Dialogue) -> list[dict[int, str]]:
    """Return the columns of lines that link dispersed units, each as a line shape by turn index."""
    lanes: list[dict[int, str]] = []
    for unit in dialogue.units:
        if unit.unit_type == UnitType.DISPERSED:
            first, last = unit.spans[0].turn_index, unit.spans[-1].turn_index
            lane = next((lane for lane in lanes if first not in lane), None)
            if lane is None and len(lanes) < _MAX_LANE_COUNT:
                lanes.append(lane := {})
            if lane is not None:
                lane |= dict.fromkeys(range(first, last), "through")
                lane |= {span.turn_index: "through joined" for span in unit.spans}
                lane |= {first: "first joined", last: "last joined"}
    return lanes


def _build_trees(dialogue: Dialogue) -> list[dict[str, Any]]:
    """Return a tree per outermost unit. Its children are phrases and embedded units, in order."""
    trees: dict[int, dict[str, Any]] = {}
    for spans in index_spans(dialogue):
        for span, unit_index in spans:
            unit = dialogue.units[unit_index]
            if unit_index not in trees:
                label = UNIT_TYPE_LABELS[unit.unit_type]
                trees[unit_index] = {
                    "number": unit_index + 1,
                    "type": unit.unit_type,
                    "label": label,
                    "children": [],
                }
                if unit.host_index is not None:
                    trees[unit.host_index]["children"].append(trees[unit_index])
            words = dialogue.turns[span.turn_index].words
            trees[unit_index]["children"] += (
                {"category": category, "words": [words[index] for index in indexes]}
                for category, indexes in list_phrases(dialogue, span)
            )
    return [tree for index, tree in trees.items() if dialogue.units[index].host_index is None]

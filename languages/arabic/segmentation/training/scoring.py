"""Compare a segmenter's output with annotated documents."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from languages.arabic.segmentation.dialogue import Dialogue, Unit, UnitType
from languages.arabic.segmentation.terminals import TerminalTurn
from languages.arabic.segmentation.training.annotations import Document
from languages.arabic.segmentation.units import BOUNDARY_LABELS, build_units


class Agreement(NamedTuple):
    precision: float
    recall: float
    f1: float
    expected_count: int


class Tally:
    """Counts, for each measure, the items that are expected, predicted, and both."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[str, str]] = Counter()

    def add_items(self, measure: str, expected: Iterable[object], predicted: Iterable[object]) -> None:
        expected_set, predicted_set = set(expected), set(predicted)
        self._counts[measure, "expected"] += len(expected_set)
        self._counts[measure, "predicted"] += len(predicted_set)
        self._counts[measure, "correct"] += len(expected_set & predicted_set)

    def get_agreement(self, measure: str) -> Agreement:
        expected, predicted, correct = (
            self._counts[measure, key] for key in ("expected", "predicted", "correct")
        )
        f1 = 2 * correct / max(expected + predicted, 1)
        return Agreement(correct / max(predicted, 1), correct / max(expected, 1), f1, expected)

    def add_dialogue(self, document: Document, dialogue: Dialogue) -> None:
        """Count `dialogue`, the segmentation of `document`'s words without speaker labels."""
        expected_boundaries = list_gold_boundaries(document)
        boundaries = list_boundaries(dialogue)
        self.add_items("boundaries", expected_boundaries, boundaries)
        expected_units = build_gold_units(document)
        for unit_type in UnitType:
            self.add_items(
                unit_type, *(_select_spans(units, unit_type) for units in (expected_units, dialogue.units))
            )
        self.add_items("links", _list_links(expected_units), _list_links(dialogue.units))
        for turn_index, (gold_turn, turn) in enumerate(zip(document, dialogue.turns, strict=True)):
            for index, (gold, word) in enumerate(zip(gold_turn.words, turn.words, strict=True)):
                expected_cut = _locate_pieces(gold.morphemes)
                cut = _locate_pieces([morpheme.text for morpheme in word.morphemes])
                self.add_items("morphemes", expected_cut, cut)
                if gold.tags:
                    expected_tags = zip(expected_cut, gold.tags, strict=True)
                    self.add_items(
                        "tags",
                        expected_tags,
                        zip(cut, ((item.upos,) for item in word.morphemes), strict=True),
                    )
                self.add_items("disfluencies", [index] * gold.is_disfluent, [index] * bool(word.disfluency))
                if len(expected_cut) > 1:
                    position = (turn_index, index)
                    self.add_items("agglutinated", [expected_cut], [cut])
                    self.add_items(
                        "agglutinated with boundary",
                        [(expected_cut, position in expected_boundaries)],
                        [(cut, position in boundaries)],
                    )


def format_document(document: Document) -> str:
    return "\n".join(" ".join(word.text for word in turn.words) for turn in document)


def list_boundaries(dialogue: Dialogue) -> set[tuple[int, int]]:
    """Return the turn and word index of each boundary inside a turn. A turn's start does not count."""
    spans = (span for unit in dialogue.units for span in unit.spans)
    return {(span.turn_index, span.start_index) for span in spans if span.start_index}


def list_gold_boundaries(document: Document) -> set[tuple[int, int]]:
    return {
        (turn_index, index)
        for turn_index, turn in enumerate(document)
        for index, word in enumerate(turn.words)
        if index and word.label in BOUNDARY_LABELS
    }


def build_gold_units(document: Document) -> list[Unit]:
    turns = []
    last_indexes: dict[str | None, int] = {}
    for index, turn in enumerate(document):
        turns.append(TerminalTurn([], list(range(len(turn.words))), [], last_indexes.get(turn.speaker)))
        last_indexes[turn.speaker] = index
    labels = [word.label for turn in document for word in turn.words]
    return build_units(turns, [range(len(turn.words)) for turn in document], labels)


def _select_spans(units: list[Unit], unit_type: UnitType) -> list[object]:
    return [unit.spans for unit in units if unit.unit_type == unit_type]


def _list_links(units: list[Unit]) -> list[tuple[int, int]]:
    pairs = (pair for unit in units for pair in zip(unit.spans, unit.spans[1:], strict=False))
    return [
        (first.turn_index, second.turn_index)
        for first, second in pairs
        if first.turn_index != second.turn_index
    ]


def _locate_pieces(pieces: Sequence[str]) -> tuple[tuple[int, int], ...]:
    offsets = list(accumulate(map(len, pieces), initial=0))
    return tuple(pairwise(offsets))

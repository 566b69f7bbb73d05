"""Per-word unit labels, and the units that a sequence of them encodes."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from languages.arabic.segmentation.dialogue import Span, Unit, UnitType
from languages.arabic.segmentation.terminals import Pause, TerminalTurn
from languages.arabic.segmentation.viterbi import FORBIDDEN


class Label(IntEnum):
    INSIDE = 0
    BEGIN = 1
    # The first word of a turn that continues the last unit of its antecedent turn.
    CONTINUE = 2
    BEGIN_EMBEDDED = 3
    INSIDE_EMBEDDED = 4
    # The first word of the host after an embedded unit.
    RESUME = 5


BOUNDARY_LABELS = [Label.BEGIN, Label.BEGIN_EMBEDDED, Label.RESUME]
_INSIDE_LABELS = [Label.INSIDE, Label.INSIDE_EMBEDDED]
_COMMA_SCORE = 2.0
# Less than FORBIDDEN in magnitude, so that a full stop never forces a malformed sequence.
_FULL_STOP_SCORE = 100.0


def build_transition_mask() -> np.ndarray:
    """Return 0 where a label may follow another, else FORBIDDEN. The last index is the turn's edge."""
    edge = len(Label)
    mask = np.full((edge + 1, edge + 1), FORBIDDEN, np.float32)
    mask[edge, [Label.BEGIN, Label.CONTINUE]] = 0
    for label in (Label.INSIDE, Label.BEGIN, Label.CONTINUE, Label.RESUME):
        mask[label, [Label.INSIDE, Label.BEGIN, Label.BEGIN_EMBEDDED, edge]] = 0
    for label in (Label.BEGIN_EMBEDDED, Label.INSIDE_EMBEDDED):
        mask[label, [Label.INSIDE_EMBEDDED, Label.BEGIN_EMBEDDED, Label.RESUME]] = 0
    return mask


def score_constraints(turns: Sequence[TerminalTurn]) -> np.ndarray:
    """Return what punctuation and the lack of an antecedent add to each terminal's label scores."""
    pauses = np.array([pause for turn in turns for pause in turn.pauses], np.int8)
    scores = np.zeros((len(pauses), len(Label)), np.float32)
    scores[np.ix_(pauses == Pause.COMMA, _INSIDE_LABELS)] = -_COMMA_SCORE
    scores[pauses == Pause.FULL_STOP, Label.BEGIN] = _FULL_STOP_SCORE
    is_initial = [turn.antecedent_index is None for turn in turns]
    scores[np.repeat(is_initial, [len(turn.pauses) for turn in turns]).astype(bool), Label.CONTINUE] = (
        FORBIDDEN
    )
    return scores


def build_units(turns: Sequence[TerminalTurn], ranges: Sequence[range], labels: Sequence[int]) -> list[Unit]:
    """Return units in the order of their first words. They partition `ranges`, each turn's spoken words."""
    spans: list[list[Span]] = []
    host_indexes: list[int | None] = []
    last_unit_indexes: dict[int | None, int] = {}
    position = 0
    for turn_index, (turn, word_range) in enumerate(zip(turns, ranges, strict=True)):
        turn_labels = labels[position : position + len(turn.word_indexes)]
        position += len(turn.word_indexes)
        if not word_range:
            continue
        pairs = zip(turn_labels, turn.word_indexes, strict=True)
        openings = [pair for pair in pairs if pair[0] not in _INSIDE_LABELS] or [(Label.BEGIN, 0)]
        cuts = [word_range.start, *(word_index for _, word_index in openings[1:]), word_range.stop]
        for (label, _), start, end in zip(openings, cuts, cuts[1:], strict=False):
            if label == Label.CONTINUE:
                last_unit_indexes[turn_index] = last_unit_indexes[turn.antecedent_index]
            elif label != Label.RESUME:
                spans.append([])
                host_indexes.append(last_unit_indexes[turn_index] if label == Label.BEGIN_EMBEDDED else None)
                if label == Label.BEGIN:
                    last_unit_indexes[turn_index] = len(spans) - 1
            unit_index = -1 if label == Label.BEGIN_EMBEDDED else last_unit_indexes[turn_index]
            spans[unit_index].append(Span(turn_index, start, end))
    return [
        Unit(_get_unit_type(unit_spans, host_index), tuple(unit_spans), host_index)
        for unit_spans, host_index in zip(spans, host_indexes, strict=True)
    ]


def _get_unit_type(spans: list[Span], host_index: int | None) -> UnitType:
    if host_index is not None:
        return UnitType.EMBEDDED
    return UnitType.SIMPLE if spans[0].turn_index == spans[-1].turn_index else UnitType.DISPERSED

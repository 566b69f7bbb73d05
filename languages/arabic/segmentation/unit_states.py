"""The states of the unit CRF: a label, refined by whether the units that are still open have a predicate.

Whether a verb begins a new unit depends most on whether the current unit already has a predicate. That
depends on earlier labels, so it cannot be a feature of the words, and the state carries it.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from languages.arabic.segmentation.units import Label, build_transition_mask
from languages.arabic.segmentation.viterbi import FORBIDDEN

_EMBEDDED_LABELS = (Label.BEGIN_EMBEDDED, Label.INSIDE_EMBEDDED)


class Context(NamedTuple):
    """The open units before a word. `embedded_has_predicate` is None outside an embedded unit."""

    host_has_predicate: bool
    embedded_has_predicate: bool | None


class State(NamedTuple):
    """`context` is None for the first word of a turn."""

    context: Context | None
    label: Label
    is_predicate: bool


def _advance_context(state: State) -> Context:
    context, label, is_predicate = state
    if context is None or label == Label.BEGIN:
        return Context(is_predicate, None)
    if label in _EMBEDDED_LABELS:
        had_predicate = label == Label.INSIDE_EMBEDDED and bool(context.embedded_has_predicate)
        return Context(context.host_has_predicate, had_predicate or is_predicate)
    return Context(context.host_has_predicate or is_predicate, None)


def _list_states() -> list[State]:
    is_allowed = build_transition_mask() == 0
    states = []
    for context in (None, *(Context(*flags) for flags in product((False, True), (None, False, True)))):
        previous = (
            Label.INSIDE if context and context.embedded_has_predicate is None else Label.INSIDE_EMBEDDED
        )
        labels = [label for label in Label if is_allowed[previous if context else -1, label]]
        states += [State(context, label, is_predicate) for label in labels for is_predicate in (False, True)]
    return states


def _list_weight_columns(state: State) -> list[bool]:
    """A state is scored by its label's weights, plus a correction where an open unit has no predicate yet."""
    context, label, _ = state
    lacks_predicate = context is not None and not context.host_has_predicate
    return [
        *(label == other for other in Label),
        *(
            label == other and lacks_predicate
            for other in (Label.INSIDE, Label.BEGIN, Label.BEGIN_EMBEDDED, Label.RESUME)
        ),
        label != Label.INSIDE_EMBEDDED and context is not None and context.embedded_has_predicate is False,
        label == Label.BEGIN and context is not None,
        label in (Label.BEGIN, Label.BEGIN_EMBEDDED, Label.RESUME) and context is not None,
    ]


STATES = _list_states()
STATE_LABELS = np.array([state.label for state in STATES])
STATE_IS_PREDICATE = np.array([state.is_predicate for state in STATES])
# Maps the columns of the feature weights to states.
PROJECTION = np.array(list(map(_list_weight_columns, STATES)), np.float32).T


def build_state_mask() -> np.ndarray:
    """Return 0 where a state may follow another, else FORBIDDEN. The last index is the turn's edge."""
    next_contexts = [*map(_advance_context, STATES), None]
    is_allowed = [
        [
            *(state.context == context for state in STATES),
            context is not None and context.embedded_has_predicate is None,
        ]
        for context in next_contexts
    ]
    return np.where(is_allowed, 0, FORBIDDEN).astype(np.float32)

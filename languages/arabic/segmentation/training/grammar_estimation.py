"""Learn the rules of the paper's three grammars from labeled turns."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from languages.arabic.segmentation.grammars import (
    NONTERMINAL_LABELS,
    NONTERMINALS,
    Grammar,
    find_symbol,
    list_symbols,
)
from languages.arabic.segmentation.terminals import Terminal, assign_phrases
from languages.arabic.segmentation.units import BOUNDARY_LABELS, Label, build_transition_mask

_EDGE = len(NONTERMINALS)
_MIN_SYMBOL_COUNT = 5
_SMOOTHING_COUNT = 0.01
# A turn that the CFG cannot derive gets the parse with the fewest rules from outside the grammar.
_MISSING_RULE_COST = 10.0
# Of its parses, the CFG takes one with the fewest boundaries.
_BOUNDARY_COST = 0.01
FORWARD_BACKWARD_ITERATION_COUNT = 5


def estimate_grammars(
    turns: Sequence[Sequence[Terminal]], labels: Sequence[Sequence[Label]]
) -> dict[str, Grammar]:
    """Return the grammar of each of the methods "cfg", "pcfg-ml" and "pcfg-bf"."""
    symbol_counts = Counter(
        symbol for turn in turns for terminal in turn for symbol in list_symbols(terminal)
    )
    frequent_symbols = sorted(symbol for symbol, count in symbol_counts.items() if count >= _MIN_SYMBOL_COUNT)
    symbols = {symbol: index for index, symbol in enumerate(["", *frequent_symbols])}
    sequences = [[find_symbol(symbols, terminal) for terminal in turn] for turn in turns]

    transitions, emissions = np.zeros((_EDGE + 1, _EDGE + 1)), np.zeros((_EDGE, len(symbols)))
    for turn, sequence, turn_labels in zip(turns, sequences, labels, strict=True):
        phrases = zip(turn_labels, assign_phrases(turn), strict=True)
        states = [NONTERMINALS.index((label, category)) for label, (category, _) in phrases]
        np.add.at(transitions, ([_EDGE, *states], [*states, _EDGE]), 1)
        np.add.at(emissions, (states, sequence), 1)

    rule_costs = np.where(transitions > 0, 0, -_MISSING_RULE_COST)
    rule_costs[:-1, :-1] -= _BOUNDARY_COST * np.isin(NONTERMINAL_LABELS, BOUNDARY_LABELS)
    weights = {
        "cfg": (rule_costs, np.where(emissions > 0, 0, -_MISSING_RULE_COST)),
        "pcfg-ml": (np.log(_normalize_rows(transitions)), np.log(_normalize_rows(emissions))),
        "pcfg-bf": _run_forward_backward(sequences, transitions, emissions),
    }
    edge_labels = np.append(NONTERMINAL_LABELS, len(Label))
    mask = build_transition_mask()[np.ix_(edge_labels, edge_labels)]
    return {
        method: Grammar(
            symbols, (rule_weights + mask).astype(np.float32), terminal_weights.T.astype(np.float32)
        )
        for method, (rule_weights, terminal_weights) in weights.items()
    }


def _normalize_rows(counts: np.ndarray) -> np.ndarray:
    """Return count(X → w) / count(X), smoothed so that every turn has a parse."""
    smoothed = counts + _SMOOTHING_COUNT
    return smoothed / smoothed.sum(axis=1, keepdims=True)


def _run_forward_backward(
    sequences: list[list[int]], transitions: np.ndarray, emissions: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Re-estimate the rules' log-probabilities on the terminals alone, starting from the trees' counts."""
    from hmmlearn.hmm import CategoricalHMM

    # The edge state emits an extra symbol, which closes each turn.
    end_symbol = emissions.shape[1]
    model = CategoricalHMM(
        _EDGE + 1,
        n_features=end_symbol + 1,
        n_iter=FORWARD_BACKWARD_ITERATION_COUNT,
        init_params="",
        implementation="scaling",
    )
    model.transmat_ = _normalize_rows(transitions)
    model.startprob_ = model.transmat_[_EDGE]
    model.emissionprob_ = np.pad(_normalize_rows(emissions), ((0, 1), (0, 1)))
    model.emissionprob_[_EDGE, end_symbol] = 1
    observations = [symbol for sequence in sequences for symbol in (*sequence, end_symbol)]
    model.fit(np.array(observations).reshape(-1, 1))
    state_counts = transitions.sum(axis=1, keepdims=True)
    return (
        np.log(_normalize_rows(model.transmat_ * state_counts)),
        np.log(_normalize_rows((model.emissionprob_ * state_counts)[:_EDGE, :end_symbol])),
    )

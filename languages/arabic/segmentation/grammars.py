"""The paper's three grammars, decoded by Viterbi.

As in the paper, a grammar is modeled by a hidden Markov model whose states stand for parts of trees. A
nonterminal is a path from the turn down to a word: the word's unit label and its phrase category. Each
rule is right-linear, `A → terminal B`, so decoding is linear in the length of a turn.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from languages.arabic.segmentation.terminals import PHRASE_CATEGORIES, Terminal, TerminalTurn
from languages.arabic.segmentation.units import Label, score_constraints
from languages.arabic.segmentation.viterbi import decode_sequences

NONTERMINALS = tuple((label, category) for label in Label for category in PHRASE_CATEGORIES)
NONTERMINAL_LABELS = np.array([label for label, _ in NONTERMINALS])


@dataclass(frozen=True)
class Grammar:
    """The log-weights of rules, factored into `transitions[A, B]` and `emissions[symbol, A]`."""

    # The first symbol stands for every terminal that the grammar lacks.
    symbols: dict[str, int]
    transitions: np.ndarray
    emissions: np.ndarray

    def label_turns(self, turns: Sequence[TerminalTurn]) -> list[int]:
        indexes = [find_symbol(self.symbols, terminal) for turn in turns for terminal in turn.terminals]
        scores = self.emissions[indexes] + score_constraints(turns)[:, NONTERMINAL_LABELS]
        states = decode_sequences(scores, self.transitions, [len(turn.terminals) for turn in turns])
        return NONTERMINAL_LABELS[states].tolist()


def list_symbols(terminal: Terminal) -> tuple[str, str]:
    """Return the symbol of `terminal`, and the coarser one that replaces it when it is rare."""
    return (
        f"{terminal.conjunction}+{terminal.proclitics}+{terminal.word_class}",
        f"{terminal.conjunction}+{terminal.tag}",
    )


def find_symbol(symbols: dict[str, int], terminal: Terminal) -> int:
    symbol, coarse_symbol = list_symbols(terminal)
    return symbols.get(symbol) or symbols.get(coarse_symbol, 0)

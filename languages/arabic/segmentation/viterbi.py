"""Viterbi decoding of label sequences."""

from collections.abc import Sequence

import numpy as np

FORBIDDEN = -1e4


def decode_sequences(scores: np.ndarray, transitions: np.ndarray, lengths: Sequence[int]) -> list[int]:
    """Return the best state for each row of `scores`, which holds consecutive sequences of `lengths`.

    `transitions[previous, next]` has one more state than `scores`: the start and end of a sequence.
    """
    incoming = np.ascontiguousarray(transitions[:-1, :-1].T, np.float64)
    initial, final = transitions[-1, :-1], transitions[:-1, -1]
    row_offsets = np.arange(len(incoming)) * len(incoming)
    scores = scores.astype(np.float64)
    states: list[int] = []
    for length in filter(None, lengths):
        start = len(states)
        best = initial + scores[start]
        backpointers = []
        for row in scores[start + 1 : start + length]:
            candidates = incoming + best
            previous = candidates.argmax(1)
            best = candidates.take(previous + row_offsets) + row
            backpointers.append(previous)
        path = [int((best + final).argmax())]
        for previous in reversed(backpointers):
            path.append(previous.item(path[-1]))
        states += reversed(path)
    return states

"""Words from the best label of each frame, for a model whose language has no lexicon."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from asr.alphabet import BLANK, SEPARATOR, Alphabet
from asr.decoder.words import WordHypothesis


class GreedyDecoder:
    lexicon: frozenset[str] = frozenset()

    def __init__(self, alphabet: Alphabet) -> None:
        self.alphabet = alphabet

    def decode_words(self, log_probs: NDArray[np.float32]) -> Iterator[WordHypothesis]:
        """A letter repeated after a blank is doubled. A word's confidence is that of its weakest letter."""
        labels = log_probs.argmax(axis=1)
        is_onset = (labels != BLANK) & (np.diff(labels, prepend=BLANK) != 0)
        for is_separator, run in groupby(np.flatnonzero(is_onset).tolist(), lambda i: labels[i] == SEPARATOR):
            if not is_separator:
                frames = list(run)
                text = "".join(self.alphabet.get_letter(labels[frame]) for frame in frames)
                confidence = float(np.exp(log_probs[frames, labels[frames]].min()))
                yield WordHypothesis(text, frames[0], frames[-1] + 1, confidence)

"""Generates CTC posteriors that spell a given text."""

import numpy as np

from asr.alphabet import BLANK, SEPARATOR
from asr.training.somali_labels import SOMALI_ALPHABET


def spell_log_probs(text, margin=8.0, noise=0.0, seed=0):
    """Give each letter and space one frame, followed by two blank frames."""
    labels = [label for word in text.split() for label in (*SOMALI_ALPHABET.encode_word(word), SEPARATOR)]
    path = np.full(3 * len(labels), BLANK)
    path[::3] = labels
    logits = noise * np.random.default_rng(seed).standard_normal((len(path), SOMALI_ALPHABET.label_count))
    logits[np.arange(len(path)), path] += margin
    return (logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)).astype(np.float32)

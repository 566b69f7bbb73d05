"""Word errors per sentence, and bootstrap confidence intervals of ratios."""

import numpy as np
from rapidfuzz.distance import Levenshtein

RESAMPLE_COUNT = 10_000


def count_sentence_errors(sentences: list[list[str]], hypothesis: list[str]) -> np.ndarray:
    """Align `hypothesis` with all `sentences` at once, and return each sentence's number of errors."""
    reference = [word for sentence in sentences for word in sentence]
    positions = [operation.src_pos for operation in Levenshtein.editops(reference, hypothesis)]
    ends = np.cumsum([len(sentence) for sentence in sentences])
    return np.bincount(np.searchsorted(ends[:-1], positions, "right"), minlength=len(sentences))


def format_ratio(numerators, denominators) -> str:
    """Return sum(numerators) / sum(denominators) in percent, with its 95% interval over the items."""
    numerators, denominators = np.asarray(numerators), np.asarray(denominators)
    samples = np.random.default_rng(0).integers(len(numerators), size=(RESAMPLE_COUNT, len(numerators)))
    low, high = np.quantile(numerators[samples].sum(1) / denominators[samples].sum(1), [0.025, 0.975])
    return f"{100 * numerators.sum() / denominators.sum():.1f} ({100 * low:.1f} to {100 * high:.1f})"

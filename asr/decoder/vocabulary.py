"""Adds an archive's own names to a language model, and so to the lexicon that is built from it."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from asr.decoder.language_model import WORD_BITS, LanguageModel

# The least score of an added word: that of a word said once in 8,000.
WORD_LOG_PROB = -9.0
# The least score of a name's next word after its previous one.
CONTINUATION_LOG_PROB = -2.0


def extend_language_model(model: LanguageModel, phrases: Iterable[Sequence[str]]) -> LanguageModel:
    """Return `model` with the words and word pairs of `phrases`. No score is lowered or renormalized."""
    word_ids = {word: index for index, word in enumerate(model.words)}
    scores: dict[int, float] = {}
    for phrase in phrases:
        ids = [word_ids.setdefault(word, len(word_ids)) for word in phrase]
        scores.update(dict.fromkeys(ids, WORD_LOG_PROB))
        scores.update({first << WORD_BITS | second: CONTINUATION_LOG_PROB for first, second in pairwise(ids)})
    if not scores:
        return model
    added_keys = np.array(sorted(scores), np.int64)
    positions = np.searchsorted(model.keys, added_keys)
    is_new = model.keys[np.minimum(positions, len(model.keys) - 1)] != added_keys
    keys = np.insert(model.keys, positions[is_new], added_keys[is_new])
    log_probs = np.insert(model.log_probs, positions[is_new], -np.inf)
    indexes = np.searchsorted(keys, added_keys)
    log_probs[indexes] = np.maximum(log_probs[indexes], [scores[key] for key in added_keys.tolist()])
    return LanguageModel(tuple(word_ids), keys, log_probs, np.insert(model.backoffs, positions[is_new], 0.0))

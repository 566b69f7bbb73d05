"""Pruned CTC posteriors: the compact record of what else each frame could have been."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asr.alphabet import BLANK, Alphabet

LABELS_PER_FRAME = 6
COST_STEP = 0.1  # Nats per unit of a stored cost.
MAX_BLANK_PROBABILITY = 0.9

FRAME_DTYPE = np.dtype(
    [("index", "<u2"), ("labels", "u1", LABELS_PER_FRAME), ("costs", "u1", LABELS_PER_FRAME)]
)


@dataclass(frozen=True, slots=True)
class Posteriors:
    """`frames` is an array of FRAME_DTYPE. Costs are relative to the frame's best label."""

    alphabet: Alphabet
    frame_duration: float
    frames: bytes


def prune_posteriors(log_probs: NDArray[np.float32], alphabet: Alphabet, frame_duration: float) -> Posteriors:
    """Keep the best labels of each frame in which a label other than the blank is plausible."""
    indexes = np.flatnonzero(log_probs[:, BLANK] < np.log(MAX_BLANK_PROBABILITY))
    labels = np.argsort(-log_probs[indexes], axis=1)[:, :LABELS_PER_FRAME]
    scores = np.take_along_axis(log_probs[indexes], labels, axis=1)
    frames = np.empty(len(indexes), FRAME_DTYPE)
    frames["index"] = indexes
    frames["labels"] = labels
    frames["costs"] = np.minimum(np.rint((scores[:, :1] - scores) / COST_STEP), 255)
    return Posteriors(alphabet, frame_duration, frames.tobytes())

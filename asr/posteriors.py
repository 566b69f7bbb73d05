"""Pruned CTC posteriors: the compact record of what else each frame could have been."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asr.alphabet import BLANK, Alphabet

LABELS_PER_FRAME = 6
COST_STEP = 0.1  # Nats per unit of a stored cost.
MAX_BLANK_PROBABILITY = 0.9
MAX_FRAME_INDEX = np.iinfo(np.uint16).max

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


def get_frame_indexes(posteriors: Posteriors) -> NDArray[np.int64]:
    return np.frombuffer(posteriors.frames, FRAME_DTYPE)["index"].astype(np.int64)


def expand_posteriors(posteriors: Posteriors, min_frame_count: int = 1) -> NDArray[np.float32]:
    """Return log-probabilities for every frame. Pruned frames are blank, and pruned labels impossible."""
    frames, indexes = np.frombuffer(posteriors.frames, FRAME_DTYPE), get_frame_indexes(posteriors)
    shape = (max(min_frame_count, int(indexes.max(initial=0)) + 1), posteriors.alphabet.label_count)
    log_probs = np.full(shape, -np.inf, np.float32)
    log_probs[:, BLANK] = 0.0
    log_probs[indexes, BLANK] = -np.inf
    log_probs[indexes[:, None], frames["labels"]] = -COST_STEP * frames["costs"]
    return log_probs

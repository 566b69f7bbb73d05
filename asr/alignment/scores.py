"""The frame scores that alignment runs on: one row per 20 ms of the recording, pauses included."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from asr.alphabet import BLANK, SEPARATOR

# Bounds the cost of one misrecognized letter, and of one letter that the text lacks.
MIN_SCORE = -5.0
# Scores are stored as int8 multiples of this: 16 MB for three hours.
SCORE_STEP = 0.04


class FrameScores:
    """Log-probabilities relative to each frame's best label. The word separator counts as a blank."""

    def __init__(self, windows: Iterable[tuple[int, NDArray[np.float32]]], label_count: int) -> None:
        """`windows` yields first frames and log-probabilities, in order. Frames between them are blank."""
        blank_row = np.full((1, label_count), round(MIN_SCORE / SCORE_STEP), np.int8)
        blank_row[0, BLANK] = 0
        buffer = bytearray()
        for first_frame, log_probs in windows:
            del buffer[first_frame * label_count :]
            buffer += blank_row.tobytes() * (first_frame - len(buffer) // label_count)
            buffer += _quantize_scores(log_probs).tobytes()
        self._rows = np.frombuffer(buffer, np.int8).reshape(-1, label_count)
        self._letter_frames = np.flatnonzero(self._rows[:, BLANK])

    def __len__(self) -> int:
        return len(self._rows)

    def get_range(self, start_frame: int, end_frame: int) -> NDArray[np.float32]:
        return np.multiply(self._rows[start_frame:end_frame], SCORE_STEP, dtype=np.float32)

    def count_letter_frames(self, start_frame: int, end_frame: int) -> int:
        """Return the number of frames in the range whose best label is a letter."""
        first, last = np.searchsorted(self._letter_frames, [start_frame, end_frame])
        return int(last - first)


def _quantize_scores(log_probs: NDArray[np.float32]) -> NDArray[np.int8]:
    # Texts divide compounds differently, and the model's separators are unreliable.
    scores = log_probs.copy()
    scores[:, BLANK] = np.logaddexp(scores[:, BLANK], scores[:, SEPARATOR])
    scores[:, SEPARATOR] = -np.inf
    scores -= scores.max(axis=1, keepdims=True)
    return np.rint(np.maximum(scores, MIN_SCORE) / SCORE_STEP).astype(np.int8)

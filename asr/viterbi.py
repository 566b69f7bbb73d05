"""The CTC Viterbi algorithm, shared by forced alignment and keyword spotting."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from asr.alphabet import BLANK

IMPOSSIBLE = -1e30


@njit(cache=True, nogil=True)
def run_viterbi(
    log_probs: NDArray[np.float32], labels: NDArray[np.int32], free_start: bool, steps: NDArray[np.int8]
) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """Return, per frame, the score and first frame of the best path that has emitted all `labels`.

    State 2i is the blank before label i and state 2i + 1 is label i. With `free_start`, a path
    starts and ends on a label at any frame; without it, a path starts at frame 0. Unless `steps`
    is empty, `steps[frame, state]` receives the number of states that the best path advanced by.
    """
    state_count = 2 * len(labels) + 1
    scores = np.full(state_count, IMPOSSIBLE, np.float32)
    origins = np.zeros(state_count, np.int32)
    end_scores = np.empty(len(log_probs), np.float32)
    start_frames = np.empty(len(log_probs), np.int32)
    scores[0] = 0.0
    for frame in range(len(log_probs)):
        if free_start:
            scores[0] = 0.0
            origins[0] = frame
        for state in range(state_count - 1, -1, -1):
            label = labels[state // 2] if state % 2 else BLANK
            step = 1 if state >= 1 and scores[state - 1] > scores[state] else 0
            may_skip_blank = state % 2 == 1 and state >= 3 and label != labels[state // 2 - 1]
            if may_skip_blank and scores[state - 2] > scores[state - step]:
                step = 2
            scores[state] = scores[state - step] + log_probs[frame, label]
            origins[state] = origins[state - step]
            if len(steps):
                steps[frame, state] = step
        last_state = state_count - 2 if free_start else state_count - 1
        end_scores[frame] = scores[last_state]
        start_frames[frame] = origins[last_state]
    return end_scores, start_frames


def align_labels(log_probs: NDArray[np.float32], labels: NDArray[np.int32]) -> NDArray[np.int32]:
    """Return the half-open frame range of each label on the best path, with shape (labels, 2)."""
    # A final frame of certain blank lets the path end in the last state whatever precedes it.
    final_frame = np.full((1, log_probs.shape[1]), IMPOSSIBLE, np.float32)
    final_frame[0, BLANK] = 0.0
    log_probs = np.concatenate([log_probs, final_frame])
    steps = np.empty((len(log_probs), 2 * len(labels) + 1), np.int8)
    end_scores, _ = run_viterbi(log_probs, labels, False, steps)
    if end_scores[-1] < IMPOSSIBLE / 2:
        raise ValueError(f"{len(labels)} labels do not fit in {len(log_probs) - 1} frames")
    states = np.empty(len(log_probs), np.int32)
    state = 2 * len(labels)
    for frame in range(len(log_probs) - 1, -1, -1):
        states[frame] = state
        state -= int(steps[frame, state])
    label_states = 2 * np.arange(len(labels)) + 1
    ranges = [np.searchsorted(states, label_states, "left"), np.searchsorted(states, label_states, "right")]
    return np.stack(ranges, axis=1).astype(np.int32)

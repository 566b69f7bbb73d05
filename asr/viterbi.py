"""The CTC Viterbi algorithm, shared by forced alignment and keyword spotting."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from asr.alphabet import BLANK

IMPOSSIBLE = -1e30


@njit(cache=True, nogil=True)
def run_viterbi(
    log_probs: NDArray[np.float32],
    labels: NDArray[np.int32],
    free_start: bool,
    steps: NDArray[np.int8],
    min_score: float = IMPOSSIBLE,
) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """Return, per frame, the score and first frame of the best path that has emitted all `labels`.

    State 2i is the blank before label i and state 2i + 1 is label i. With `free_start`, a path
    starts and ends on a label at any frame; without it, a path starts at frame 0. Unless `steps`
    is empty, `steps[frame, state]` receives the number of states that the best path advanced by.
    Paths that fall below `min_score` may be dropped, which is exact when no log-probability is positive.
    """
    label_count, has_steps = len(labels), len(steps) > 0
    # Index i + 1 holds label i and the blank after it; index 0 holds the first blank.
    label_scores = np.full(label_count + 1, IMPOSSIBLE, np.float32)
    blank_scores = np.full(label_count + 1, IMPOSSIBLE, np.float32)
    label_origins = np.zeros(label_count + 1, np.int32)
    blank_origins = np.zeros(label_count + 1, np.int32)
    end_scores = np.empty(len(log_probs), np.float32)
    start_frames = np.empty(len(log_probs), np.int32)
    blank_scores[0] = 0.0
    active_count = 0
    for frame in range(len(log_probs)):
        if free_start:
            blank_scores[0], blank_origins[0] = 0.0, frame
        blank_log_prob = log_probs[frame, BLANK]
        active_count = min(active_count + 1, label_count)
        # Conditional expressions and unsigned indexes compile to code without branches.
        for step_index in range(active_count):
            index, previous = np.uint64(active_count - step_index), np.uint64(active_count - step_index - 1)
            score, origin = label_scores[index], label_origins[index]
            leaves_label = score > blank_scores[index]
            blank_origins[index] = origin if leaves_label else blank_origins[index]
            blank_scores[index] = max(score, blank_scores[index]) + blank_log_prob
            leaves_blank = blank_scores[previous] > score
            origin = blank_origins[previous] if leaves_blank else origin
            score = max(score, blank_scores[previous])
            is_repeat = labels[previous] == labels[np.uint64(max(active_count - step_index - 2, 0))]
            skip_score = np.float32(IMPOSSIBLE) if is_repeat else label_scores[previous]
            skips_blank = skip_score > score
            label_origins[index] = label_origins[previous] if skips_blank else origin
            label_scores[index] = max(score, skip_score) + log_probs[frame, np.uint64(labels[previous])]
            if has_steps:
                steps[frame, 2 * (active_count - step_index)] = leaves_label
                steps[frame, 2 * (active_count - step_index) - 1] = 2 if skips_blank else int(leaves_blank)
        blank_scores[0] += blank_log_prob
        while active_count and max(label_scores[active_count], blank_scores[active_count]) < min_score:
            label_scores[active_count] = blank_scores[active_count] = IMPOSSIBLE
            active_count -= 1
        end_scores[frame] = label_scores[label_count] if free_start else blank_scores[label_count]
        start_frames[frame] = label_origins[label_count] if free_start else blank_origins[label_count]
    return end_scores, start_frames


def align_labels(log_probs: NDArray[np.float32], labels: NDArray[np.int32]) -> NDArray[np.int32]:
    """Return the half-open frame range of each label on the best path, with shape (labels, 2)."""
    # A final frame of certain blank lets the path end in the last state whatever precedes it.
    final_frame = np.full((1, log_probs.shape[1]), IMPOSSIBLE, np.float32)
    final_frame[0, BLANK] = 0.0
    log_probs = np.concatenate([log_probs, final_frame])
    steps = np.zeros((len(log_probs), 2 * len(labels) + 1), np.int8)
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

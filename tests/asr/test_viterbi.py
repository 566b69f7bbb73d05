from itertools import groupby, product

import numpy as np
import pytest

from asr.alphabet import BLANK
from asr.viterbi import align_labels, run_viterbi

LABEL_COUNT = 3
FRAME_COUNT = 6
NO_STEPS = np.empty((0, 0), np.int8)


def enumerate_paths(log_probs, labels):
    """Return (score, path) for every frame labeling that collapses to `labels`."""
    return [
        (sum(log_probs[frame, label] for frame, label in enumerate(path)), path)
        for path in product(range(LABEL_COUNT), repeat=len(log_probs))
        if [label for label, _ in groupby(path) if label != BLANK] == labels
    ]


def generate_log_probs(seed):
    return -np.random.default_rng(seed).exponential(2.0, (FRAME_COUNT, LABEL_COUNT)).astype(np.float32)


@pytest.mark.parametrize("labels", [[1], [1, 1], [1, 2, 1], [2, 1, 1, 2]])
@pytest.mark.parametrize("seed", range(3))
def test_best_paths_equal_exhaustive_search(labels, seed):
    log_probs, label_array = generate_log_probs(seed), np.array(labels, np.int32)
    _, path = max(enumerate_paths(log_probs, labels))
    aligned = [BLANK] * FRAME_COUNT
    for label, (start, end) in zip(labels, align_labels(log_probs, label_array), strict=True):
        aligned[start:end] = [label] * (end - start)
    assert tuple(aligned) == path

    score, start_frame = max(
        (score, start)
        for start in range(FRAME_COUNT)
        for score, path in enumerate_paths(log_probs[start:], labels)
        if BLANK not in (path[0], path[-1])
    )
    for min_score in (-1e30, score - 0.01):
        end_scores, start_frames = run_viterbi(log_probs, label_array, True, NO_STEPS, min_score)
        assert (end_scores[-1], start_frames[-1]) == (pytest.approx(score, abs=1e-4), start_frame)


def test_too_many_labels_are_refused():
    with pytest.raises(ValueError, match="4 labels do not fit in 6 frames"):
        align_labels(generate_log_probs(0), np.array([1, 1, 1, 1], np.int32))

"""Keyword spotting: the best CTC paths of a query's labels through pruned posteriors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from asr.alphabet import BLANK, SEPARATOR, Alphabet
from asr.decoder.kernels import compile_inline_kernel, compile_kernel
from asr.posteriors import COST_STEP, FRAME_DTYPE, LABELS_PER_FRAME, Posteriors
from asr.viterbi import run_viterbi

MAX_DETECTIONS_PER_PASSAGE = 4
PAUSE_DURATION = 0.3  # Seconds of blank frames that count as a word boundary.


class EditCosts(NamedTuple):
    """Upper bounds, in nats, on what a recognition error adds to the cost of a path."""

    letter: float = 8.0  # A label that the frame does not list.
    boundary: float = 4.0  # A word boundary that the recognizer missed.
    split: float = 1.5  # A word boundary that the recognizer put inside a word.


class Detection(NamedTuple):
    """`cost` is relative to each frame's best label. Times are seconds from the start of the passage."""

    passage_index: int
    start: float
    end: float
    cost: float


def spot_keyword(
    words: Sequence[str], passages: Sequence[Posteriors], max_cost: float, costs: EditCosts
) -> list[Detection]:
    """Return the non-overlapping detections of consecutive `words` that cost at most `max_cost`.

    All `passages` must have the same alphabet and frame duration.
    """
    alphabet, frame_duration = passages[0].alphabet, passages[0].frame_duration
    encoded_words = list(filter(None, map(alphabet.encode_word, words)))
    if not encoded_words:
        return []
    labels = np.array(
        [SEPARATOR, *(label for word in encoded_words for label in (*word, SEPARATOR))], np.int32
    )
    frames = np.frombuffer(b"".join([passage.frames for passage in passages]), np.uint8)
    frames = frames.reshape(-1, FRAME_DTYPE.itemsize)
    offsets = np.cumsum([0, *[len(passage.frames) for passage in passages]]) // FRAME_DTYPE.itemsize
    pause_frame_count = round(PAUSE_DURATION / frame_duration)
    rows = _find_detections(
        frames, offsets, labels, alphabet.label_count, pause_frame_count, max_cost, *costs
    )
    return [
        Detection(int(index), start * frame_duration, end * frame_duration, cost)
        for index, start, end, cost in rows.tolist()
    ]


def compile_spotting() -> None:
    """Compile the Numba functions, or load them from the cache."""
    spot_keyword(["a"], [Posteriors(Alphabet(("a",)), 0.02, bytes(FRAME_DTYPE.itemsize))], 0.0, EditCosts())


@njit(cache=True, nogil=True)
def _find_detections(
    frames: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    labels: NDArray[np.int32],
    label_count: int,
    pause_frame_count: int,
    max_cost: float,
    letter_cost: float,
    boundary_cost: float,
    split_cost: float,
) -> NDArray[np.float64]:
    passage_count = len(offsets) - 1
    detections = np.empty((passage_count * MAX_DETECTIONS_PER_PASSAGE, 4))
    detection_count = 0
    max_row_count = 0
    for passage in range(passage_count):
        max_row_count = max(max_row_count, 2 * (offsets[passage + 1] - offsets[passage]) + 2)
    flat_scores = np.empty(max_row_count * label_count, np.float32)
    scores = flat_scores.reshape(max_row_count, label_count)
    sources = np.empty(max_row_count, np.int64)
    no_steps = np.empty((0, 0), np.int8)
    for passage in range(passage_count):
        passage_frames = frames[offsets[passage] : offsets[passage + 1]]
        flat_scores[: (2 * len(passage_frames) + 2) * label_count] = -letter_cost
        row_count = _expand_frames(
            passage_frames, pause_frame_count, letter_cost, boundary_cost, split_cost, scores, sources
        )
        end_scores, start_rows = run_viterbi(scores[:row_count], labels, True, no_steps, -max_cost)
        for _ in range(MAX_DETECTIONS_PER_PASSAGE):
            end_row = int(np.argmax(end_scores))
            cost = -end_scores[end_row]
            if cost > max_cost:
                break
            first_row, last_row = _find_letter_rows(scores, labels, start_rows[end_row], end_row)
            for row in range(first_row + 1, row_count):
                if start_rows[row] < last_row:
                    end_scores[row] = -np.inf
            end_scores[end_row] = -np.inf
            first_frame, last_frame = len(passage_frames), -1
            for frame in sources[first_row : last_row + 1]:
                if frame >= 0:
                    first_frame, last_frame = min(first_frame, frame), frame
            if last_frame >= 0:
                detection = detections[detection_count]
                detection[0], detection[3] = passage, cost
                detection[1] = _get_frame_index(passage_frames, first_frame)
                detection[2] = _get_frame_index(passage_frames, last_frame) + 1
                detection_count += 1
    return detections[:detection_count]


@compile_inline_kernel
def _get_frame_index(frames: NDArray[np.uint8], frame: int) -> int:
    return frames[frame, 0] + 256 * frames[frame, 1]


@compile_kernel
def _expand_frames(
    frames: NDArray[np.uint8],
    pause_frame_count: int,
    letter_cost: float,
    boundary_cost: float,
    split_cost: float,
    scores: NDArray[np.float32],
    sources: NDArray[np.int64],
) -> int:
    """Write a row of `scores` per frame, per run of pruned frames and per edge; return the count.

    `scores` must be filled with -`letter_cost`. `sources` receives each row's index into `frames`, or -1.
    """
    row, previous_index = 0, 0
    for frame in range(len(frames) + 1):
        is_edge = frame == 0 or frame == len(frames)
        index = _get_frame_index(frames, frame) if frame < len(frames) else 0
        if is_edge or index > previous_index + 1:
            is_pause = is_edge or index - previous_index > pause_frame_count
            scores[row, BLANK] = -split_cost if is_pause else 0.0
            scores[row, SEPARATOR] = 0.0 if is_pause else -boundary_cost
            sources[row] = -1
            row += 1
        if frame == len(frames):
            break
        for rank in range(LABELS_PER_FRAME):
            cost = COST_STEP * frames[frame, 2 + LABELS_PER_FRAME + rank]
            scores[row, frames[frame, 2 + rank]] = -min(cost, letter_cost)
        scores[row, BLANK] = max(scores[row, BLANK], scores[row, SEPARATOR] - split_cost)
        scores[row, SEPARATOR] = max(scores[row, SEPARATOR], -boundary_cost)
        sources[row] = frame
        row, previous_index = row + 1, index
    return row


@njit(cache=True, nogil=True)
def _find_letter_rows(
    scores: NDArray[np.float32], labels: NDArray[np.int32], start_row: int, end_row: int
) -> tuple[int, int]:
    """Trace back the path that ends at `end_row`; return the rows of its first and last letter."""
    steps = np.zeros((end_row + 1 - start_row, 2 * len(labels) + 1), np.int8)
    run_viterbi(scores[start_row : end_row + 1], labels, True, steps, -np.inf)
    state, first_row, last_row = 2 * len(labels) - 1, start_row, -1
    for row in range(end_row, start_row - 1, -1):
        if state == 2 * len(labels) - 3 and last_row < 0:
            last_row = row
        if state == 3:
            first_row = row
        state -= steps[row - start_row, state]
    return first_row, last_row

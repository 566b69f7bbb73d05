"""Times the words of located phrases with the CTC Viterbi."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr.alignment.phrase_search import Match, locate_phrases
from asr.alignment.scores import FrameScores
from asr.encoder.filterbank import FRAME_DURATION
from asr.viterbi import align_labels

Phrase = Sequence[Sequence[int]]  # The labels of each word.

# Consecutive phrases are aligned together, which corrects the words at their edges.
MAX_RUN_GAP_FRAMES = 75
MAX_RUN_PHRASES = 16
# A letter farther than this from the rest of its word has matched other speech across a pause.
MAX_LETTER_GAP_FRAMES = 75
# Seconds. CTC emits a letter after its sound begins and before it ends.
START_LEAD = 0.01
END_LAG = 0.08
MIN_CONFIDENCE = 0.01  # Confidence 0 is reserved for words that were not found.


class WordTiming(NamedTuple):
    start: float
    end: float
    confidence: float


def time_phrases(
    scores: FrameScores, phrases: Sequence[Phrase], frames: range
) -> list[list[WordTiming] | None]:
    """Return the timing of each word by phrase, or None for a phrase that is not within `frames`."""
    labels = [np.array([label for word in phrase for label in word], np.int32) for phrase in phrases]
    timings: list[list[WordTiming] | None] = [None] * len(phrases)
    for run in _group_runs(locate_phrases(scores, labels, frames)):
        indexes = [match.phrase_index for match in run]
        start_frame = min(match.start_frame for match in run)
        block = scores.get_range(start_frame, max(match.end_frame for match in run))
        run_labels = np.concatenate([labels[index] for index in indexes])
        # Overlapping matches can leave fewer frames than the labels need.
        missing_count = len(run_labels) + np.count_nonzero(np.diff(run_labels) == 0) - len(block)
        block = np.pad(block, ((0, max(int(missing_count), 0)), (0, 0)), "edge")
        ranges = align_labels(block, run_labels)
        word_lengths = [len(word) for index in indexes for word in phrases[index]]
        words = time_words(ranges + start_frame, block[ranges[:, 0], run_labels], word_lengths)
        for index in indexes:
            timings[index] = [next(words) for _ in phrases[index]]
    remove_overlaps([words for words in timings if words], len(scores) * FRAME_DURATION)
    return timings


def _group_runs(matches: Sequence[Match]) -> list[list[Match]]:
    runs: list[list[Match]] = []
    for match in matches:
        if (
            not runs
            or len(runs[-1]) == MAX_RUN_PHRASES
            or match.phrase_index != runs[-1][-1].phrase_index + 1
            or match.start_frame - runs[-1][-1].end_frame > MAX_RUN_GAP_FRAMES
        ):
            runs.append([])
        runs[-1].append(match)
    return runs


def time_words(
    ranges: NDArray[np.int32], letter_scores: NDArray[np.float32], word_lengths: Sequence[int]
) -> Iterator[WordTiming]:
    """A word without labels, such as a dash, is an instant at the end of the word before it."""
    end = max(int(ranges[0, 0]) * FRAME_DURATION - START_LEAD, 0.0)
    for first, last in pairwise(accumulate(word_lengths, initial=0)):
        if first == last:
            yield WordTiming(end, end, 1.0)
            continue
        letters = ranges[first:last]
        breaks = np.flatnonzero(letters[1:, 0] - letters[:-1, 1] > MAX_LETTER_GAP_FRAMES) + 1
        letters = max(np.split(letters, breaks), key=len)
        start = max(int(letters[0, 0]) * FRAME_DURATION - START_LEAD, 0.0)
        end = int(letters[-1, 1]) * FRAME_DURATION + END_LAG
        yield WordTiming(start, end, max(math.exp(letter_scores[first:last].mean()), MIN_CONFIDENCE))


def remove_overlaps(phrases: Sequence[list[WordTiming]], duration: float) -> None:
    """End each word no later than the next one starts."""
    limit = duration
    for words in reversed(phrases):
        for index in reversed(range(len(words))):
            start, end, confidence = words[index]
            words[index] = WordTiming(round(min(start, limit), 3), round(min(end, limit), 3), confidence)
            limit = words[index].start

"""Finds the phrases of a text in a recording, in order. Either may have content that the other lacks.

A sample of phrases is spotted in the whole range, and the best ordered chain of matches divides the
range. Each gap is then searched in the same way, with a threshold that falls as ranges shrink.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr.alignment.scores import FrameScores
from asr.viterbi import run_viterbi

Labels = NDArray[np.int32]

# A match must cost less than this per letter. Spoken text costs 0.4 to 1.3, and other text about 3.
MAX_COST_PER_LETTER = 2.1
# Times the logarithm of the number of positions that the range offers to a chance match.
CHANCE_PENALTY = 2.5
# In noise every label is cheap, so a match must also cost less than this share of the reversed phrase's.
MAX_DECOY_COST_RATIO = 0.7
MIN_DECOY_LENGTH = 6  # A shorter phrase can resemble its reverse.
SAMPLE_SIZE = 24
# Phrases times frames in one range. Without it, an unrelated text would take quadratic time.
MAX_SEARCH_SIZE = 10**8
MAX_MATCHES_PER_PHRASE = 64
OVERLAP_FRAMES = 5  # Neighboring phrases may claim the same letter.
BLOCK_FRAMES = 30_000  # Bounds the memory of one Viterbi pass.
BLOCK_OVERLAP_FRAMES = 1500
NO_STEPS = np.zeros((0, 0), np.int8)


class Match(NamedTuple):
    phrase_index: int
    start_frame: int
    end_frame: int
    gain: float  # The score above the threshold.


class _Chain(NamedTuple):
    end_frame: int
    gain: float
    match: Match | None
    previous: "_Chain | None"


def locate_phrases(scores: FrameScores, phrases: Sequence[Labels], frames: range) -> list[Match]:
    """Return at most one match per phrase within `frames`, in order."""
    matches: list[Match] = []
    gaps = [(range(len(phrases)), frames)]
    while gaps:
        indexes, gap_frames = gaps.pop()
        chain = _match_range(scores, phrases, indexes, gap_frames)
        matches += chain
        first_index, start_frame = indexes.start, gap_frames.start
        for match in chain:
            end_frame = min(match.start_frame + OVERLAP_FRAMES, gap_frames.stop)
            gaps.append((range(first_index, match.phrase_index), range(start_frame, end_frame)))
            first_index = match.phrase_index + 1
            start_frame = max(match.end_frame - OVERLAP_FRAMES, gap_frames.start)
        if chain:
            gaps.append((range(first_index, indexes.stop), range(start_frame, gap_frames.stop)))
    return sorted(matches)


def _match_range(
    scores: FrameScores, phrases: Sequence[Labels], indexes: range, frames: range
) -> list[Match]:
    if (step := len(indexes) // SAMPLE_SIZE) > 1:
        sample = (_spot_phrase(scores, phrases[index], index, frames) for index in indexes[step // 2 :: step])
        # Without its neighbors, a refrain cannot be assigned to one of its repetitions.
        chain = _find_best_chain(matches for matches in sample if len(matches) == 1)
        # A lone match may be a chance one, and would cut the other phrases off from their speech.
        if len(chain) > 2:
            return chain
    step = 1 + len(indexes) * len(frames) // MAX_SEARCH_SIZE
    return _find_best_chain(_spot_phrase(scores, phrases[index], index, frames) for index in indexes[::step])


def _spot_phrase(scores: FrameScores, labels: Labels, phrase_index: int, frames: range) -> list[Match]:
    """Return the best disjoint matches that pass the threshold."""
    if not 0 < len(labels) <= len(frames):
        return []
    position_count = max(scores.count_letter_frames(frames.start, frames.stop) / len(labels), 1.0)
    threshold = CHANCE_PENALTY * math.log(position_count) - MAX_COST_PER_LETTER * len(labels)
    paths = sorted(_list_paths(scores, labels, frames, threshold), reverse=True)
    if paths and len(labels) >= MIN_DECOY_LENGTH:
        decoy_paths = _list_paths(scores, labels[::-1].copy(), frames, paths[-1][0] / MAX_DECOY_COST_RATIO)
        threshold = max([threshold, *(MAX_DECOY_COST_RATIO * score for score, _, _ in decoy_paths)])
    matches: list[Match] = []
    for score, start, end in paths:
        if score > threshold and all(
            end <= match.start_frame or match.end_frame <= start for match in matches
        ):
            matches.append(Match(phrase_index, start, end, score - threshold))
            if len(matches) == MAX_MATCHES_PER_PHRASE:
                break
    return matches


def _list_paths(
    scores: FrameScores, labels: Labels, frames: range, threshold: float
) -> Iterator[tuple[float, int, int]]:
    """Yield the score, start frame and end frame of each locally best path above `threshold`."""
    for offset in frames[::BLOCK_FRAMES]:
        block = scores.get_range(offset, min(offset + BLOCK_FRAMES + BLOCK_OVERLAP_FRAMES, frames.stop))
        end_scores, start_frames = run_viterbi(block, labels, True, NO_STEPS, threshold)
        is_peak = end_scores > threshold
        is_peak[:-1] &= end_scores[:-1] > end_scores[1:]
        for frame in np.flatnonzero(is_peak).tolist():
            yield float(end_scores[frame]), offset + int(start_frames[frame]), offset + frame + 1


def _find_best_chain(matches_by_phrase: Iterable[list[Match]]) -> list[Match]:
    """Return the matches, in text and time order, whose total gain is highest."""
    # Chains by ascending end frame. Each has a higher gain than those before it.
    frontier = [_Chain(-OVERLAP_FRAMES - 1, 0.0, None, None)]

    def find_chain_before(frame: int) -> _Chain:
        return frontier[bisect_right(frontier, frame, key=lambda chain: chain.end_frame) - 1]

    for matches in matches_by_phrase:
        chains = []
        for match in matches:
            previous = find_chain_before(min(match.start_frame + OVERLAP_FRAMES, match.end_frame - 1))
            chains.append(_Chain(match.end_frame, previous.gain + match.gain, match, previous))
        for chain in chains:
            if chain.gain > find_chain_before(chain.end_frame).gain:
                first = bisect_left(frontier, chain.end_frame, key=lambda other: other.end_frame)
                last = bisect_right(frontier, chain.gain, key=lambda other: other.gain)
                frontier[first:last] = [chain]
    best_matches = []
    best = frontier[-1]
    while best.match and best.previous:
        best_matches.append(best.match)
        best = best.previous
    return best_matches[::-1]

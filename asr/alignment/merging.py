"""Combines aligned text with a decoded transcript, so that speech outside the text stays searchable."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from asr.alignment.scores import FrameScores
from asr.decoder.letters import decode_letters, join_letters
from asr.encoder.filterbank import FRAME_DURATION
from asr.posteriors import FRAME_DTYPE, MAX_FRAME_INDEX, expand_posteriors, get_frame_indexes
from asr.transcript import Root, Segment, Word

COVER_MARGIN = 0.02  # Seconds around aligned text in which a decoded word is the same speech.
MIN_OVERLAP = 0.2  # Seconds. A decoded word can extend far into the pause beside it.


def restore_scores(segments: Sequence[Segment]) -> FrameScores | None:
    """Return the frame scores that decoding left in `segments`, or None if they have no posteriors.

    In a mixed program only the Somali segments have them, so it too gives None.
    """
    decoded = [(segment, segment.posteriors) for segment in segments if segment.posteriors]
    if not decoded or len({segment.language for segment in segments}) > 1:
        return None
    windows = (
        (_get_frame(segment.start), expand_posteriors(posteriors, _get_frame(segment.end - segment.start)))
        for segment, posteriors in decoded
    )
    return FrameScores(windows, decoded[0][1].alphabet.label_count)


def merge_segments(aligned: Sequence[Segment], decoded: Sequence[Segment]) -> list[Segment]:
    """Return `aligned` and the words of `decoded` outside it. All posteriors and timed roots are kept."""
    segments = sorted([*aligned, *_list_uncovered(aligned, decoded)], key=lambda segment: segment.start)
    sources = [(segment.start, segment.posteriors) for segment in decoded if segment.posteriors]
    if not sources:
        return segments
    frames = np.concatenate([np.frombuffer(posteriors.frames, FRAME_DTYPE) for _, posteriors in sources])
    indexes = np.concatenate(
        [get_frame_indexes(posteriors) + _get_frame(start) for start, posteriors in sources]
    )
    boundaries = [(min(left.end, right.start) + right.start) / 2 for left, right in pairwise(segments)]
    offsets = [0, *np.searchsorted(indexes, list(map(_get_frame, boundaries))).tolist(), len(indexes)]
    roots: list[list[Root]] = [[] for _ in segments]
    for root in (root for segment in decoded for root in segment.roots):
        roots[bisect_right(boundaries, root.start)].append(root)
    merged = []
    for segment, (first, last), segment_roots in zip(segments, pairwise(offsets), roots, strict=True):
        # Frame 0 of a segment's posteriors is at its start.
        start_frame = min([int(segment.start / FRAME_DURATION + 1e-6), *indexes[first:last][:1].tolist()])
        relative_indexes = indexes[first:last] - start_frame
        own_frames = frames[first:last].copy()
        own_frames["index"] = relative_indexes
        posteriors = replace(sources[0][1], frames=own_frames[relative_indexes <= MAX_FRAME_INDEX].tobytes())
        letters = join_letters(decode_letters(expand_posteriors(posteriors), posteriors.alphabet))
        start = round(start_frame * FRAME_DURATION, 3)
        merged.append(
            replace(segment, start=start, letters=letters, roots=tuple(segment_roots), posteriors=posteriors)
        )
    return merged


def _list_uncovered(aligned: Sequence[Segment], decoded: Sequence[Segment]) -> Iterator[Segment]:
    starts = [segment.start - COVER_MARGIN for segment in aligned]

    def find_gap(span: Segment | Word) -> int | None:
        """Return the number of aligned segments before `span`, or None if one covers it."""
        overlap = min((span.end - span.start) / 2, MIN_OVERLAP)
        index = bisect_right(starts, span.end - overlap)
        return None if index and span.start + overlap <= aligned[index - 1].end + COVER_MARGIN else index

    for segment in decoded:
        if not segment.words and find_gap(segment) is not None:
            yield segment
        for gap_index, group in groupby(segment.words, find_gap):
            if gap_index is not None:
                words = tuple(group)
                text = segment.text if words == segment.words else " ".join(word.text for word in words)
                yield replace(segment, start=words[0].start, end=words[-1].end, text=text, words=words)


def _get_frame(seconds: float) -> int:
    return round(seconds / FRAME_DURATION)

"""Moves and removes a segment's acoustic hypotheses: its posteriors, letters and timed roots."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from asr.decoder.letters import decode_letters, join_letters
from asr.posteriors import FRAME_DTYPE, MAX_FRAME_INDEX, Posteriors, expand_posteriors, get_frame_indexes
from asr.spans import Span, has_overlap
from asr.transcript import Segment


def clear_hypotheses(segment: Segment) -> Segment:
    return replace(segment, letters="", roots=(), posteriors=None)


def copy_hypotheses(segment: Segment, sources: Sequence[Segment]) -> Segment:
    """Give `segment` the hypotheses of `sources` that lie within its span."""
    decoded = [
        (source, source.posteriors)
        for source in sources
        if source.posteriors and source.start < segment.end and segment.start < source.end
    ]
    if not decoded:
        return clear_hypotheses(segment)
    first = decoded[0][1]
    decoded = [
        (source, posteriors) for source, posteriors in decoded if posteriors.alphabet == first.alphabet
    ]
    frames = np.concatenate([np.frombuffer(posteriors.frames, FRAME_DTYPE) for _, posteriors in decoded])
    indexes = np.concatenate(
        [
            get_frame_indexes(posteriors) + round((source.start - segment.start) / first.frame_duration)
            for source, posteriors in decoded
        ]
    )
    frames["index"] = indexes
    frame_count = min(round((segment.end - segment.start) / first.frame_duration), MAX_FRAME_INDEX + 1)
    indexes, positions = np.unique(indexes, return_index=True)
    posteriors = replace(first, frames=frames[positions[(indexes >= 0) & (indexes < frame_count)]].tobytes())
    roots = {
        root for source, _ in decoded for root in source.roots if segment.start <= root.start < segment.end
    }
    ordered_roots = tuple(sorted(roots, key=lambda root: root.start))
    return replace(segment, letters=_decode_text(posteriors), roots=ordered_roots, posteriors=posteriors)


def remove_hypotheses(segment: Segment, spans: Sequence[Span]) -> Segment:
    """Return `segment` without the frames, letters and roots that overlap `spans`."""
    if not spans:
        return segment
    if segment.posteriors is None:  # Letters have no times of their own.
        return clear_hypotheses(segment)
    frame_duration = segment.posteriors.frame_duration
    times = segment.start + get_frame_indexes(segment.posteriors) * frame_duration
    is_kept = np.ones(len(times), np.bool_)
    for start, end in spans:
        is_kept &= (times + frame_duration <= start) | (times >= end)
    frames = np.frombuffer(segment.posteriors.frames, FRAME_DTYPE)[is_kept]
    posteriors = replace(segment.posteriors, frames=frames.tobytes())
    roots = tuple(root for root in segment.roots if not has_overlap(root, spans))
    return replace(segment, letters=_decode_text(posteriors), roots=roots, posteriors=posteriors)


def _decode_text(posteriors: Posteriors) -> str:
    return join_letters(decode_letters(expand_posteriors(posteriors), posteriors.alphabet))

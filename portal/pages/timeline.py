"""Draws a recording's waveform and speaker turns as SVG paths, which need no script."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from asr.transcript import Segment
from ingest.audio.peaks import read_peaks
from ingest.models import Recording

BAR_COUNT = 200
# A bar is the mean of this many peaks. One peak per bar would draw hours of speech as a flat band.
PEAKS_PER_BAR = 64
BAR_HEIGHT = 100
SPEAKER_BAND_WIDTH = 1000
MAX_SPEAKER_COUNT = 6  # The number of speaker colors in the stylesheet.


class SpeakerBand(NamedTuple):
    name: str
    path: str


def draw_waveform(recording: Recording) -> str:
    """Return a vertical line per bar, for a view box of BAR_COUNT by BAR_HEIGHT."""
    peaks = np.frombuffer(read_peaks(recording, count=BAR_COUNT * PEAKS_PER_BAR), np.uint8)
    levels = peaks.reshape(BAR_COUNT, PEAKS_PER_BAR).mean(axis=1)
    radii = np.maximum(np.rint(levels / max(levels.max(), 1) * BAR_HEIGHT / 2), 1).astype(int)
    return "".join(f"M{x}.5 {BAR_HEIGHT // 2 - radius}v{2 * radius}" for x, radius in enumerate(radii))


def draw_speaker_bands(segments: Sequence[Segment], duration: float) -> list[SpeakerBand]:
    """Return the turns of the speakers who talk longest, in order of first appearance."""
    durations: Counter[str] = Counter()
    turns: dict[str, list[list[int]]] = defaultdict(list)
    for segment in segments:
        if not segment.speaker or not duration:
            continue
        start, end = (round(time / duration * SPEAKER_BAND_WIDTH) for time in (segment.start, segment.end))
        end = max(end, start + 1)
        durations[segment.speaker] += end - start
        speaker_turns = turns[segment.speaker]
        if speaker_turns and start <= speaker_turns[-1][1] + 1:
            speaker_turns[-1][1] = max(speaker_turns[-1][1], end)
        else:
            speaker_turns.append([start, end])
    main_speakers = dict(durations.most_common(MAX_SPEAKER_COUNT))
    return [
        SpeakerBand(name, "".join(f"M{start} 1H{end}" for start, end in speaker_turns))
        for name, speaker_turns in turns.items()
        if name in main_speakers
    ]

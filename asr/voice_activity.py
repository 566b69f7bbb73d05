"""Cutting a stream of audio into speech windows at pauses.

Activity is energy that rises above the local noise floor. Unlike a neural detector, this keeps singing
and chanted verse; silence, hiss, hum and steady tones are dropped.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asr.encoder.filterbank import HOP_LENGTH, PREEMPHASIS, SAMPLE_RATE

# Lengths are in frames of HOP_LENGTH samples (10 ms).
MIN_WINDOW_LENGTH = 400
MAX_WINDOW_LENGTH = 1000
LONG_PAUSE_LENGTH = 150
PADDING_LENGTH = 25
MIN_ACTIVE_LENGTH = 12
ACTIVITY_SMOOTHING_LENGTH = 5
PAUSE_SMOOTHING_LENGTH = 25
LOOKAHEAD_LENGTH = MAX_WINDOW_LENGTH + 200

NOISE_FLOOR_QUANTILE = 0.05
ACTIVITY_MARGIN_DB = 5.0
SILENCE_DB = -95.0


@dataclass(frozen=True, slots=True)
class SpeechWindow:
    start_sample: int
    waveform: NDArray[np.float32]

    @property
    def end_sample(self) -> int:
        return self.start_sample + len(self.waveform)

    @property
    def start(self) -> float:
        return self.start_sample / SAMPLE_RATE

    @property
    def end(self) -> float:
        return self.end_sample / SAMPLE_RATE

    @property
    def duration(self) -> float:
        return len(self.waveform) / SAMPLE_RATE


def find_speech_windows(
    blocks: Iterable[NDArray[np.float32]], start_sample: int = 0
) -> Iterator[SpeechWindow]:
    """Yield the speech windows of `blocks`, whose first sample has the index `start_sample`.

    Each decision depends only on the audio after the previous window, so a decode that resumes at
    a window's end finds the same windows as an uninterrupted one.
    """
    blocks = iter(blocks)
    lookahead_count = LOOKAHEAD_LENGTH * HOP_LENGTH
    buffer = np.zeros(0, np.float32)
    while True:
        while len(buffer) < lookahead_count and (block := next(blocks, None)) is not None:
            buffer = np.concatenate([buffer, block])
        if len(buffer) < MIN_ACTIVE_LENGTH * HOP_LENGTH:
            return
        length, is_speech = _find_next_cut(_measure_levels(buffer[:lookahead_count]))
        sample_count = length * HOP_LENGTH
        if is_speech:
            yield SpeechWindow(start_sample, buffer[:sample_count])
        buffer = buffer[sample_count:]
        start_sample += sample_count


def _measure_levels(waveform: NDArray[np.float32]) -> NDArray[np.float64]:
    """Return each frame's level in dB. Pre-emphasis keeps hum and rumble from masking speech."""
    emphasized = waveform - PREEMPHASIS * np.concatenate([waveform[:1], waveform[:-1]])
    frames = emphasized[: len(emphasized) - len(emphasized) % HOP_LENGTH].reshape(-1, HOP_LENGTH)
    energies = _smooth_values(frames.var(axis=1, dtype=np.float64), ACTIVITY_SMOOTHING_LENGTH)
    return 10 * np.log10(energies + 1e-12)


def _find_next_cut(levels: NDArray[np.float64]) -> tuple[int, bool]:
    """Return the length of the next span and whether it is speech."""
    threshold = max(np.quantile(levels, NOISE_FLOOR_QUANTILE) + ACTIVITY_MARGIN_DB, SILENCE_DB)
    active = np.flatnonzero(levels > threshold)
    is_final = len(levels) < LOOKAHEAD_LENGTH
    if len(active) == 0:
        return (len(levels) if is_final else MAX_WINDOW_LENGTH), False
    if active[0] > PADDING_LENGTH:
        return int(active[0]) - PADDING_LENGTH, False
    following = np.append(active[1:], len(levels) + is_final * LONG_PAUSE_LENGTH)
    pause_starts = active[following - active >= LONG_PAUSE_LENGTH]
    if len(pause_starts) and pause_starts[0] < MAX_WINDOW_LENGTH:
        length = min(int(pause_starts[0]) + PADDING_LENGTH, len(levels))
    else:
        pause_levels = _smooth_values(levels, PAUSE_SMOOTHING_LENGTH)
        last_cut = min(MAX_WINDOW_LENGTH, len(levels) - LONG_PAUSE_LENGTH)
        length = MIN_WINDOW_LENGTH + int(pause_levels[MIN_WINDOW_LENGTH:last_cut].argmin())
    return length, bool(np.count_nonzero(active < length) >= MIN_ACTIVE_LENGTH)


def _smooth_values(values: NDArray[np.float64], length: int) -> NDArray[np.float64]:
    return np.convolve(np.pad(values, length // 2, "edge"), np.full(length, 1 / length), "valid")

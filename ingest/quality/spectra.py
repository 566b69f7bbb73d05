"""Measures mains hum and bandwidth."""

import numpy as np
from numpy.typing import NDArray

from asr.audio import ChannelBlock
from ingest.quality.levels import convert_to_decibels

MAINS_FREQUENCIES = (50, 60)
HUM_HARMONICS = (1, 2, 3)
HUM_TOLERANCE = 0.025  # Of the frequency: a tape deck's speed error.
HUM_SAMPLE_RATE, HUM_WINDOW_DURATION = 1000, 2
HUM_NEIGHBORHOOD = 12  # Hertz on each side.
MIN_HUM_PROMINENCE, MIN_HUM_LEVEL = 20, -60  # Decibels.

SPECTRUM_STEP, SPECTRUM_SIZE = 50, 160  # Hertz per bin, and bins: up to 8 kHz.
SPECTRUM_FRAME_COUNT = 50  # Per block.
BANDWIDTH_RANGE = 55  # Decibels below the strongest bin.


def detect_hum(block: ChannelBlock) -> int | None:
    """Return the mains frequency that has a steady harmonic throughout the block."""
    factor = max(block.sample_rate // HUM_SAMPLE_RATE, 1)
    rate = block.sample_rate / factor
    window = np.hanning(round(HUM_WINDOW_DURATION * rate))
    frames = _split_frames(block.samples, factor * len(window))
    if not frames.size or rate < HUM_SAMPLE_RATE / 2:
        return None
    decimated = frames.reshape(*frames.shape[:2], len(window), factor) @ np.full(
        factor, 1 / factor, np.float32
    )
    powers = (2 * np.abs(np.fft.rfft(decimated * window) / window.sum()) ** 2).max(axis=0)
    # A voice passes through these frequencies, whereas hum is in the weakest window too.
    levels = convert_to_decibels(powers.min(axis=0))
    frequencies = np.fft.rfftfreq(len(window), 1 / rate)
    hum_levels = {}
    for frequency, harmonic in ((f, h) for f in MAINS_FREQUENCIES for h in HUM_HARMONICS):
        distances = np.abs(frequencies - frequency * harmonic)
        level = levels[distances <= HUM_TOLERANCE * frequency * harmonic].max()
        if level - np.median(levels[distances <= HUM_NEIGHBORHOOD]) >= MIN_HUM_PROMINENCE:
            hum_levels[level] = frequency
    return hum_levels[max(hum_levels)] if hum_levels and max(hum_levels) >= MIN_HUM_LEVEL else None


def measure_spectrum(block: ChannelBlock) -> NDArray[np.float64]:
    """Return the summed power spectrum of a sample of the block's frames, in SPECTRUM_SIZE bins."""
    spectrum = np.zeros(SPECTRUM_SIZE)
    frames = _split_frames(block.samples, max(block.sample_rate // SPECTRUM_STEP, 1))
    if frames.size:
        frames = frames[:, :: max(frames.shape[1] // SPECTRUM_FRAME_COUNT, 1)]
        powers = np.abs(np.fft.rfft(frames * np.blackman(frames.shape[2]), norm="forward")) ** 2
        spectrum[: powers.shape[2]] = powers.sum(axis=(0, 1))[:SPECTRUM_SIZE]
    return spectrum


def measure_bandwidth(spectrum: NDArray[np.float64]) -> int:
    """Return the highest frequency that has a notable share of the power."""
    levels = convert_to_decibels(spectrum)[4:]  # The first bins hold DC offset, rumble and hum.
    return (4 + int(np.flatnonzero(levels >= levels.max() - BANDWIDTH_RANGE)[-1])) * SPECTRUM_STEP


def _split_frames(samples: NDArray[np.float32], length: int) -> NDArray[np.float32]:
    count = samples.shape[1] // length
    return samples[:, : count * length].reshape(len(samples), count, length)

"""Random degradations that imitate rooms, microphones and tape, and generated non-speech audio."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from asr.encoder.filterbank import SAMPLE_RATE


def degrade_waveform(waveform: NDArray[np.float32], rng: Generator) -> NDArray[np.float32]:
    """Return `waveform` at another speed, with a random subset of reverberation, filtering and noise."""
    sample_count = int(len(waveform) / rng.uniform(0.88, 1.15)) // 64 * 64
    spectrum = np.fft.rfft(np.fft.irfft(np.fft.rfft(waveform), sample_count))
    frequencies = np.fft.rfftfreq(sample_count, 1 / SAMPLE_RATE)
    if rng.random() < 0.5:
        spectrum *= np.fft.rfft(_generate_room_response(rng), sample_count)
    if rng.random() < 0.35:
        spectrum /= 1 + (frequencies / rng.uniform(3000, 6000)) ** 16
        spectrum *= frequencies**2 / (frequencies**2 + rng.uniform(50, 300) ** 2)
    degraded = np.fft.irfft(spectrum, sample_count)
    degraded /= degraded.std() + 1e-9
    noise = _generate_music if rng.random() < 0.25 else _generate_noise
    degraded += noise(sample_count, rng) * 10 ** (-rng.uniform(8, 35) / 20)
    if rng.random() < 0.1:
        degraded = np.clip(degraded, -2, 2)
    return (0.05 * degraded).astype(np.float32)


def generate_non_speech(rng: Generator) -> NDArray[np.float32]:
    """Return a few seconds of notes, percussion and noise, for which the head learns to emit nothing."""
    sample_count = int(rng.integers(3, 8)) * SAMPLE_RATE
    noise = _generate_noise(sample_count, rng) * 10 ** rng.uniform(-2.5, 0.5)
    return (0.05 * (_generate_music(sample_count, rng) + noise)).astype(np.float32)


def _generate_room_response(rng: Generator) -> NDArray[np.float64]:
    length = int(rng.uniform(0.1, 0.6) * SAMPLE_RATE)
    response = rng.standard_normal(length) * np.logspace(0, -3, length)
    response *= rng.uniform(0.2, 1.0) / np.linalg.norm(response)
    response[0] = 1
    return response


def _generate_noise(sample_count: int, rng: Generator) -> NDArray[np.float64]:
    """Return unit-variance noise between white and brown."""
    spectrum = np.fft.rfft(rng.standard_normal(sample_count))
    spectrum /= (np.fft.rfftfreq(sample_count, 1 / SAMPLE_RATE) + 50) ** rng.uniform(0, 1)
    noise = np.fft.irfft(spectrum, sample_count)
    return noise / noise.std()


def _generate_music(sample_count: int, rng: Generator) -> NDArray[np.float64]:
    """Return unit-variance overlapping notes of one random timbre, with drum hits."""
    music = np.zeros(sample_count)
    harmonics = np.arange(1, rng.integers(2, 12))[:, None]
    amplitudes = rng.random(harmonics.shape) / harmonics ** rng.uniform(0.3, 1.5)
    decay_rate, drum_probability = rng.uniform(0.5, 8), rng.uniform(0, 0.5)
    for onset in range(0, sample_count, int(rng.uniform(0.12, 0.6) * SAMPLE_RATE)):
        times = np.arange(min(SAMPLE_RATE, sample_count - onset), dtype=np.float32) / SAMPLE_RATE
        frequency = 80 * 2 ** (rng.integers(40) / 12)
        note = (amplitudes * np.sin((2 * np.pi * frequency * harmonics).astype(np.float32) * times)).sum(
            axis=0
        )
        note *= np.exp(-decay_rate * times) * (1 - times)
        if rng.random() < drum_probability:
            note += rng.standard_normal(len(times)) * np.exp(-30 * times)
        music[onset : onset + len(times)] += note
    return music / music.std()

"""Loading a training clip: trimmed to its speech and, at random, degraded."""

from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from asr.audio import read_waveform
from asr.training.augmentation import degrade_waveform

DEGRADED_SHARE = 0.4
ENERGY_FRAME_LENGTH = 1600
PADDING_FRAME_COUNT = 3
MIN_RELATIVE_ENERGY = 0.01


def load_training_clip(path: Path, rng: Generator) -> NDArray[np.float32]:
    waveform = _trim_silence(read_waveform(path))
    return degrade_waveform(waveform, rng) if rng.random() < DEGRADED_SHARE else waveform


def _trim_silence(waveform: NDArray[np.float32]) -> NDArray[np.float32]:
    """Drop the silence and button clicks around a read sentence, which would only cost encoder time."""
    frames = waveform[: len(waveform) - len(waveform) % ENERGY_FRAME_LENGTH].reshape(-1, ENERGY_FRAME_LENGTH)
    energies = frames.var(axis=1)
    is_loud = energies >= MIN_RELATIVE_ENERGY * np.quantile(energies, 0.9)
    sustained = np.flatnonzero(is_loud[:-1] & is_loud[1:])
    if len(sustained) == 0:
        return waveform
    start, end = max(0, sustained[0] - PADDING_FRAME_COUNT), sustained[-1] + 2 + PADDING_FRAME_COUNT
    return waveform[start * ENERGY_FRAME_LENGTH : end * ENERGY_FRAME_LENGTH]

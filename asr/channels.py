"""Mixing channels to mono without letting an inverted, dead or noisy channel erase speech."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

ENERGY_FRAME_DURATION = 0.1
# Speech rises above its own pauses by more than this energy ratio (10 dB); hiss, hum and silence do not.
MIN_SPEECH_ENERGY_RATIO = 10.0
MAX_INVERTED_CORRELATION = -0.3
CROSSFADE_DURATION = 0.05


def mix_channels(blocks: Iterable[NDArray[np.float32]], sample_rate: int) -> Iterator[NDArray[np.float32]]:
    """Turn blocks with shape (channels, samples) into mono blocks, choosing weights for each block."""
    previous_weights = np.zeros(0, np.float32)
    for block in blocks:
        if len(block) == 1:
            yield block[0]
            continue
        weights = _choose_weights(np.ascontiguousarray(block), round(ENERGY_FRAME_DURATION * sample_rate))
        mono = weights @ block
        if len(previous_weights) == len(weights):
            onset = block[:, : round(CROSSFADE_DURATION * sample_rate)]
            fade_out = np.linspace(1, 0, onset.shape[1], dtype=np.float32)
            mono[: len(fade_out)] += (previous_weights - weights) @ onset * fade_out
        previous_weights = weights
        yield mono


def _choose_weights(block: NDArray[np.float32], frame_length: int) -> NDArray[np.float32]:
    channel_count, sample_count = block.shape
    frame_length = min(frame_length, sample_count)
    frames = block[:, : sample_count - sample_count % frame_length].reshape(channel_count, -1, frame_length)
    energies = frames.var(axis=2)
    is_used = energies.max(axis=1) > MIN_SPEECH_ENERGY_RATIO * np.quantile(energies, 0.1, axis=1)
    if not is_used.any():
        is_used[:] = True
    covariance = block @ block.T
    norms = np.sqrt(covariance.diagonal())
    loudest = (norms * is_used).argmax()
    signs = np.where(covariance[loudest] < MAX_INVERTED_CORRELATION * norms * norms[loudest], -1, 1)
    # Keeping the first used channel upright keeps the polarity constant from block to block.
    return (is_used * signs * signs[is_used.argmax()] / channel_count).astype(np.float32)

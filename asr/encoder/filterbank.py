"""The Kaldi-style log-mel filterbank that w2v-BERT 2.0 was trained on."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

SAMPLE_RATE = 16000
WINDOW_LENGTH = 400
HOP_LENGTH = 160
FFT_LENGTH = 512
MEL_BIN_COUNT = 80
STACKED_FRAME_COUNT = 2
FEATURE_SIZE = MEL_BIN_COUNT * STACKED_FRAME_COUNT
FRAME_DURATION = HOP_LENGTH * STACKED_FRAME_COUNT / SAMPLE_RATE
PREEMPHASIS = 0.97


def compute_filterbank(waveform: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return standardized features with shape (frames, FEATURE_SIZE), one frame per FRAME_DURATION."""
    frames = sliding_window_view(waveform * np.float32(32768), WINDOW_LENGTH)[::HOP_LENGTH]
    frames = frames - frames.mean(axis=1, keepdims=True)
    frames[:, 1:] -= PREEMPHASIS * frames[:, :-1]
    frames[:, 0] *= 1 - PREEMPHASIS
    frames *= np.hanning(WINDOW_LENGTH).astype(np.float32) ** 0.85
    spectrum = np.fft.rfft(frames, FFT_LENGTH)
    energies = (spectrum.real**2 + spectrum.imag**2) @ _build_mel_filters()
    features = np.log(np.maximum(energies, np.finfo(np.float32).eps))
    features = (features - features.mean(axis=0)) / np.sqrt(features.var(axis=0, ddof=1) + 1e-7)
    return features[: len(features) - len(features) % STACKED_FRAME_COUNT].reshape(-1, FEATURE_SIZE)


@cache
def _build_mel_filters() -> NDArray[np.float32]:
    bin_mels = np.log1p(np.fft.rfftfreq(FFT_LENGTH, 1 / SAMPLE_RATE) / 700)
    edges, spacing = np.linspace(np.log1p(20 / 700), bin_mels[-1], MEL_BIN_COUNT + 2, retstep=True)
    return np.maximum(0, 1 - np.abs(bin_mels[:, None] - edges[1:-1]) / spacing).astype(np.float32)

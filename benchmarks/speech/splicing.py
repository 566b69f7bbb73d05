"""Joining clips into one recording."""

import wave
from pathlib import Path

import numpy as np

from asr.encoder.filterbank import SAMPLE_RATE


def write_spliced_recording(waveforms: list[np.ndarray], path: Path) -> Path:
    """Write `waveforms` end to end, each scaled to the same peak level."""
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        for waveform in waveforms:
            file.writeframes((waveform * 16000 / max(np.abs(waveform).max(), 1e-4)).astype("<i2").tobytes())
    return path

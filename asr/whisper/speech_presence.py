"""Silero's estimate of where a window holds spoken words. It rejects music, and most singing too."""

from dataclasses import dataclass

import numpy as np
from faster_whisper.vad import get_vad_model
from numpy.typing import NDArray

from asr.encoder.filterbank import SAMPLE_RATE
from asr.voice_activity import SpeechWindow

FRAME_LENGTH = 512
FRAME_DURATION = FRAME_LENGTH / SAMPLE_RATE
MIN_SPEECH_PROBABILITY = 0.4
MIN_SPEECH_SHARE = 0.15


@dataclass(frozen=True, slots=True)
class ScoredWindow:
    window: SpeechWindow
    is_speech: NDArray[np.bool_]  # One value per FRAME_LENGTH samples.

    @property
    def speech_duration(self) -> float:
        return int(self.is_speech.sum()) * FRAME_DURATION

    @property
    def has_speech(self) -> bool:
        return self.speech_duration >= MIN_SPEECH_SHARE * self.window.duration


def score_window(window: SpeechWindow) -> ScoredWindow:
    waveform = np.pad(window.waveform, (0, -len(window.waveform) % FRAME_LENGTH))
    # Silero misses quiet speech, and a tape's level is arbitrary.
    waveform *= 0.5 / max(np.abs(waveform).max(), 1e-6)
    return ScoredWindow(window, get_vad_model()(waveform).ravel() >= MIN_SPEECH_PROBABILITY)

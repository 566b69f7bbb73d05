"""A stand-in for the Whisper engine that returns prepared texts, one per call to generate."""

import numpy as np

from asr.voice_activity import SpeechWindow
from asr.whisper.engine import Encoding, Hypothesis
from asr.whisper.speech_presence import FRAME_LENGTH, ScoredWindow
from asr.whisper.words import Piece

WORD_DURATION = 0.5


class ScriptedEngine:
    """Words take WORD_DURATION each, and `_` stands for as long a time without a word."""

    def __init__(self, *texts, languages=None, probability=0.9):
        self.texts, self.probability = list(texts), probability
        self.languages = {"fr": 0.0, "ar": 0.0, "so": 0.0} | (languages or {"fr": 1.0})
        self.encoded_durations, self.requests = [], []

    def check_language(self, language_code):
        pass

    def encode_waveform(self, waveform):
        self.encoded_durations.append(len(waveform) / 16000)
        return Encoding(None, len(waveform))

    def detect_languages(self, encoding):
        return self.languages

    def generate_hypothesis(self, encoding, language_code, hints, may_repeat=True):
        self.requests.append((language_code, hints, may_repeat))
        return Hypothesis([], self.texts.pop(0), False)

    def align_hypothesis(self, encoding, language_code, hypothesis):
        return [
            Piece(index * WORD_DURATION, (index + 1) * WORD_DURATION, f" {text}", self.probability)
            for index, text in enumerate(hypothesis.text.split())
            if text != "_"
        ]


def create_window(start, duration, level=0.1):
    """`score_by_level` takes a positive `level` for speech."""
    return SpeechWindow(round(start * 16000), np.full(round(duration * 16000), level, np.float32))


def score_by_level(window):
    return ScoredWindow(window, window.waveform[::FRAME_LENGTH] > 0)

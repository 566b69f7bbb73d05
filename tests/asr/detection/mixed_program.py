"""Generated programs whose language is encoded in their DC offset, and models that read it from there."""

from dataclasses import replace

import numpy as np

from asr.acoustic_model import AcousticModel, AcousticScores
from asr.detection.detector import CLASSES
from asr.whisper.engine import Hypothesis
from asr.whisper.recognizer import WhisperRecognizer
from asr.whisper.speech_presence import FRAME_LENGTH, ScoredWindow
from tests.asr.tiny_model import generate_bursts
from tests.asr.whisper.scripted_engine import ScriptedEngine
from tests.ingest.media import write_wav

OFFSET_STEP = 0.1
CLASS_MARGIN = 100.0
WHISPER_TEXTS = {"fr": "journal parlé", "ar": "نشرة الأخبار"}


class AgreeingEngine(ScriptedEngine):
    def encode_waveform(self, waveform):
        return replace(
            super().encode_waveform(waveform), states=CLASSES[round(waveform.mean() / OFFSET_STEP)]
        )

    def detect_languages(self, encoding):
        return {"fr": 0.0, "ar": 0.0, encoding.states: 1.0}

    def generate_hypothesis(self, encoding, language_code, hints, may_repeat=True):
        self.requests.append((language_code, hints, may_repeat))
        word_count = encoding.sample_count // 8000
        words = [*WHISPER_TEXTS[language_code].split(), *(f"mot{index}" for index in range(word_count))]
        return Hypothesis([], " ".join(words[:word_count]), False)


def write_program(path, *turns):
    """Each turn is a detector class and a duration. No pause separates them."""
    waveforms = [generate_bursts(duration) + OFFSET_STEP * CLASSES.index(name) for name, duration in turns]
    return write_wav(path, np.concatenate(waveforms))


def install_models(monkeypatch):
    """Return the engine that stands in for Whisper. It needs the `tiny_model` fixture."""
    engine, score_waveform = AgreeingEngine(), AcousticModel.score_waveform

    def add_class_scores(self, waveform):
        log_probs = score_waveform(self, waveform).log_probs
        offsets = waveform[: 320 * len(log_probs)].reshape(-1, 320).mean(axis=1)
        classes = np.rint(offsets / OFFSET_STEP).astype(int)
        return AcousticScores(log_probs, CLASS_MARGIN * np.eye(len(CLASSES), dtype=np.float32)[classes])

    def load_recognizers(source, language_codes):
        return {code: WhisperRecognizer("scripted", engine, code) for code in language_codes}

    def score_as_speech(window):
        return ScoredWindow(window, np.ones(len(window.waveform[::FRAME_LENGTH]), bool))

    monkeypatch.setattr(AcousticModel, "score_waveform", add_class_scores)
    monkeypatch.setattr("asr.whisper.recognizer.load_whisper_recognizers", load_recognizers)
    monkeypatch.setattr("asr.whisper.recognizer.score_window", score_as_speech)
    return engine

"""The encoder and the CTC head together: a waveform in, label log-probabilities out."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from asr.alphabet import BLANK, FIRST_LETTER, SEPARATOR
from asr.detection.detector import read_detector
from asr.encoder.cache import get_checkpoint, install_encoder
from asr.encoder.session import CUDA_PROVIDER, Encoder, open_session
from asr.model import ENCODER_FILENAME, HEAD_FILENAME, ModelConfiguration, find_model, read_configuration

MIN_PROBABILITY = 1e-12


@dataclass(frozen=True, slots=True)
class AcousticScores:
    """Both arrays have one row per FRAME_DURATION."""

    log_probs: NDArray[np.float32]  # One column per label of the model's alphabet.
    class_scores: NDArray[np.float32] | None = None  # One column per class, if the model has a detector.


class WaveformScorer(Protocol):
    def score_waveform(self, waveform: NDArray[np.float32]) -> AcousticScores: ...


class AcousticModel:
    def __init__(self, directory: Path, configuration: ModelConfiguration) -> None:
        self._label_map: NDArray[np.float32] | None = None
        if configuration.head_language:
            directory = find_model(configuration.head_language)
            head_configuration = read_configuration(directory)
            self._label_map = _map_head_labels(head_configuration, configuration)
            configuration = head_configuration
        self._head = open_session(directory / HEAD_FILENAME)
        self._detector = read_detector(directory)
        encoder_path = directory / ENCODER_FILENAME
        if not encoder_path.exists():
            # The CUDA provider has no kernel for the int8 product, and would send each one to the CPU.
            is_quantized = CUDA_PROVIDER not in self._head.get_providers()
            encoder_path = install_encoder(get_checkpoint(), is_quantized)
        self.encoder = Encoder(encoder_path, configuration.encoder_layers)

    def compute_log_probs(self, waveform: NDArray[np.float32]) -> NDArray[np.float32]:
        return self.score_waveform(waveform).log_probs

    def score_waveform(self, waveform: NDArray[np.float32]) -> AcousticScores:
        states = self.encoder.encode_waveform(waveform)
        log_probs = self._head.run(None, {"states": normalize_states(states)})[0]
        if self._label_map is not None:
            log_probs = merge_labels(log_probs, self._label_map)
        return AcousticScores(log_probs, self._detector.score_frames(states) if self._detector else None)


def normalize_states(states: NDArray[np.floating]) -> NDArray[np.float32]:
    """Return the head's input: the layers side by side, without the window's mean."""
    flat = states.reshape(len(states), -1).astype(np.float32)
    return flat - flat.mean(axis=0)


def merge_labels(logits: NDArray[np.float32], label_map: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return log-probabilities. `label_map[source, target]` is 1 where a source label counts for a target."""
    weights = np.exp(logits - logits.max(axis=1, keepdims=True)) @ label_map + np.float32(MIN_PROBABILITY)
    return np.log(weights / weights.sum(axis=1, keepdims=True))


def _map_head_labels(source: ModelConfiguration, target: ModelConfiguration) -> NDArray[np.float32]:
    labels = [BLANK, SEPARATOR]
    for letter in source.alphabet.letters:
        target_letter = target.head_letters.get(letter, letter)
        is_known = target_letter in target.alphabet.letters
        labels.append(FIRST_LETTER + target.alphabet.letters.index(target_letter) if is_known else BLANK)
    return np.eye(target.alphabet.label_count, dtype=np.float32)[labels]

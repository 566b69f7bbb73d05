"""The encoder and the CTC head together: a waveform in, label log-probabilities out."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from asr.encoder.cache import get_checkpoint, install_encoder
from asr.encoder.session import Encoder, open_session
from asr.model import ENCODER_FILENAME, HEAD_FILENAME, ModelConfiguration


class AcousticModel:
    def __init__(self, directory: Path, configuration: ModelConfiguration) -> None:
        self._head = open_session(directory / HEAD_FILENAME)
        encoder_path = directory / ENCODER_FILENAME
        if not encoder_path.exists():
            encoder_path = install_encoder(get_checkpoint())
        self._encoder = Encoder(encoder_path, configuration.encoder_layers)

    def compute_log_probs(self, waveform: NDArray[np.float32]) -> NDArray[np.float32]:
        states = normalize_states(self._encoder.encode_waveform(waveform))
        return self._head.run(None, {"states": states})[0]


def normalize_states(states: NDArray[np.floating]) -> NDArray[np.float32]:
    """Return the head's input: the layers side by side, without the window's mean."""
    flat = states.reshape(len(states), -1).astype(np.float32)
    return flat - flat.mean(axis=0)

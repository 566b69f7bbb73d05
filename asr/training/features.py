"""Encoder features of training utterances, cached on disk so that an interrupted build resumes."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from tqdm import tqdm

from asr.encoder.session import Encoder
from asr.parallel import map_in_threads


@dataclass(frozen=True, slots=True)
class Utterance:
    """`key` identifies the audio and seeds the generator that `load_waveform` receives."""

    key: str
    load_waveform: Callable[[Generator], NDArray[np.float32]]
    text: str


def compute_features(
    utterances: Sequence[Utterance], encoder: Encoder, cache_directory: Path
) -> list[NDArray[np.float16]]:
    """Return each utterance's hidden states, with shape (frames, layers, hidden size)."""
    cache_directory.mkdir(parents=True, exist_ok=True)

    def load_features(utterance: Utterance) -> NDArray[np.float16]:
        digest = hashlib.sha256(f"{encoder.layers} {utterance.key}".encode()).digest()[:12]
        path = cache_directory / f"{digest.hex()}.npy"
        if not path.exists():
            waveform = utterance.load_waveform(np.random.default_rng(list(digest)))
            with path.with_suffix(".partial").open("wb") as file:
                np.save(file, encoder.encode_waveform(waveform).astype(np.float16))
            path.with_suffix(".partial").replace(path)
        return np.load(path)

    features = map_in_threads(load_features, utterances)
    return list(tqdm(features, "Features", len(utterances), unit="clip", disable=None))

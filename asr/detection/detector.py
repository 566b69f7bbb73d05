"""A linear classifier on the encoder's states, which decoding Somali computes anyway."""

from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from asr.errors import ModelError

DETECTOR_FILENAME = "detector.npz"
# OTHER is speech in any language but these, so it includes Somali and Afar.
OTHER, NON_SPEECH = "other", "non-speech"
DETECTED_LANGUAGES = ("fr", "ar")
CLASSES = (OTHER, *DETECTED_LANGUAGES, NON_SPEECH)
MIN_NON_SPEECH_MARGIN = 30.0  # Speech over music leans to NON_SPEECH by less.


@dataclass(frozen=True, slots=True)
class Detector:
    weights: NDArray[np.float32]  # Shape (state size, classes).
    biases: NDArray[np.float32]

    def score_frames(self, states: NDArray[np.floating]) -> NDArray[np.float32]:
        """Return a score per frame and class. The scores of a span are the mean of its frames'."""
        return states.reshape(len(states), -1).astype(np.float32, copy=False) @ self.weights + self.biases


def average_scores(class_scores: NDArray[np.float32]) -> dict[str, float]:
    return dict(zip(CLASSES, class_scores.mean(axis=0).tolist(), strict=True))


def is_non_speech(class_scores: NDArray[np.float32]) -> bool:
    scores = average_scores(class_scores)
    return scores.pop(NON_SPEECH) - max(scores.values()) >= MIN_NON_SPEECH_MARGIN


def read_detector(directory: Path) -> Detector | None:
    """Return None for a model that has no detector."""
    path = directory / DETECTOR_FILENAME
    if not path.exists():
        return None
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            return Detector(arrays["weights"], arrays["biases"])
    except (BadZipFile, EOFError, KeyError, ValueError) as error:
        raise ModelError(f"{path}: cannot load the language detector ({error})") from error


def write_detector(detector: Detector, directory: Path) -> None:
    np.savez(directory / DETECTOR_FILENAME, weights=detector.weights, biases=detector.biases)

"""The recipe of the language detector: linear discriminant analysis of averaged encoder states."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from asr.acoustic_model import AcousticModel
from asr.detection.detector import CLASSES, Detector, write_detector
from asr.model import read_configuration
from asr.training.detector_speech import list_detector_utterances
from asr.training.features import compute_features

CROP_FRAME_COUNT, CROP_STEP = 75, 50
# Added to the diagonal of the covariance, in units of each dimension's variance.
REGULARIZATION = 1.0


def build_detector(data_directory: Path, model_directory: Path, feature_cache: Path, seed: int) -> None:
    """Read `speech/common-voice/` under `data_directory`, and add a detector to the model."""
    encoder = AcousticModel(model_directory, read_configuration(model_directory)).encoder
    utterances = list(list_detector_utterances(data_directory / "speech" / "common-voice", seed))
    class_names = [utterance.text for utterance in utterances]
    write_detector(
        train_detector(compute_features(utterances, encoder, feature_cache), class_names), model_directory
    )


def train_detector(features: Sequence[NDArray[np.floating]], class_names: Sequence[str]) -> Detector:
    """Give the classes equal priors and one covariance."""
    examples = [
        (mean, CLASSES.index(name))
        for states, name in zip(features, class_names, strict=True)
        for mean in _average_crops(states)
    ]
    vectors, labels = map(np.array, zip(*examples, strict=True))
    means = np.array([vectors[labels == label].mean(axis=0) for label in range(len(CLASSES))])
    residuals = vectors - means[labels]
    covariance = residuals.T @ residuals / len(residuals) + REGULARIZATION * np.diag(vectors.var(axis=0))
    weights = np.linalg.solve(covariance, means.T)
    return Detector(weights.astype(np.float32), (-0.5 * (means * weights.T).sum(axis=1)).astype(np.float32))


def _average_crops(states: NDArray[np.floating]) -> Iterator[NDArray[np.float64]]:
    """Yield the mean of the whole utterance and of its short spans, since the detector scores both."""
    frames = states.reshape(len(states), -1).astype(np.float64)
    yield frames.mean(axis=0)
    for start in range(0, len(frames) - CROP_FRAME_COUNT + 1, CROP_STEP):
        yield frames[start : start + CROP_FRAME_COUNT].mean(axis=0)

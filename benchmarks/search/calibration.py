"""Estimates the weights of search/calibration.py and asr/decoder/confidence.py for the Somali model.

Usage: python -m benchmarks.search.calibration DATA_DIRECTORY [--other-hours 3]
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

from asr.alphabet import BLANK
from asr.decoder.confidence import MAX_LABEL_COST, WEIGHTS, ConfidenceEstimator
from asr.decoder.language_model import read_language_model
from asr.model import LANGUAGE_MODEL_FILENAME, find_model
from asr.posteriors import COST_STEP, FRAME_DTYPE
from asr.spotting import EditCosts, spot_keyword
from asr.transcript import Segment
from benchmarks.search.keywords import choose_absent_words, count_words, list_present_words, list_stems
from benchmarks.search.speech import HUMAN_SET, SYNTHETIC_SET, Clip, decode_other_speech, decode_set
from search.calibration import MIN_CONFIDENCE, Calibration

OTHER_SPEECH_WEIGHT = 0.3  # Each Somali set has the weight 1.
OTHER_CLIP_COUNT = 3  # The clips of other speech that the word confidences are estimated on.
BIN_COUNT = 5


def fit_logistic(tables: list[np.ndarray], set_weights: list[float]) -> np.ndarray:
    """Each table has the label in its first column. Solve by Newton's method, with a slight ridge."""
    rows = np.concatenate(tables)
    labels, features = rows[:, 0], rows[:, 1:]
    weights = np.concatenate(
        [
            np.full(len(table), 500 * weight / len(table))
            for table, weight in zip(tables, set_weights, strict=True)
        ]
    )
    coefficients, ridge = np.zeros(features.shape[1]), 1e-3 * np.eye(features.shape[1])
    for _ in range(25):
        probabilities = predict_probabilities(features, coefficients)
        hessian = (features.T * weights * probabilities * (1 - probabilities)) @ features + ridge
        coefficients += np.linalg.solve(
            hessian, features.T @ (weights * (labels - probabilities)) - ridge @ coefficients
        )
    return coefficients


def predict_probabilities(features: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(features @ coefficients / 2)


def compute_calibration_error(table: np.ndarray, coefficients: np.ndarray) -> float:
    probabilities = predict_probabilities(table[:, 1:], coefficients)
    bins = np.minimum(probabilities * BIN_COUNT, BIN_COUNT - 1).astype(int)
    return float(np.abs(np.bincount(bins, probabilities - table[:, 0])).sum() / len(table))


def tabulate_detections(clips: list[Clip], words: list[str]) -> np.ndarray:
    """Return (is correct, 1, letter count, cost) per detection that the transcript does not match as text."""
    located = [(index, segment) for index, clip in enumerate(clips) for segment in clip.segments]
    passages, references = (
        [segment.posteriors for _, segment in located],
        [count_words(clip.sentence) for clip in clips],
    )
    rows = []
    for word in words:
        letter_count, counts = len(passages[0].alphabet.encode_word(word)), Counter()
        max_cost = Calibration().compute_max_cost(letter_count, MIN_CONFIDENCE)
        for detection in sorted(
            spot_keyword([word], passages, max_cost, EditCosts()), key=lambda item: item.cost
        ):
            index, segment = located[detection.passage_index]
            counts[index] += 1
            covered = [
                item.text
                for item in segment.words
                if detection.start <= (item.start + item.end) / 2 - segment.start <= detection.end
            ]
            if not list_stems(word) & list_stems(" ".join(covered)):
                rows.append((counts[index] <= references[index][word], 1, letter_count, detection.cost))
    return np.array(rows, float)


def tabulate_words(clips: list[Clip], estimator: ConfidenceEstimator) -> np.ndarray:
    """Return (its stem was said, features...) per word of the transcripts."""
    tables = []
    for clip in clips:
        stems = list_stems(clip.sentence)
        for segment in (segment for segment in clip.segments if segment.words):
            step = segment.posteriors.frame_duration
            spans = [
                (
                    word.text,
                    round((word.start - segment.start) / step),
                    round((word.end - segment.start) / step),
                )
                for word in segment.words
            ]
            labels = [list_stems(word.text) <= stems for word in segment.words]
            tables.append(
                np.column_stack([labels, estimator.compute_features(spans, restore_log_probs(segment))])
            )
    return np.concatenate(tables)


def restore_log_probs(segment: Segment) -> np.ndarray:
    posteriors = segment.posteriors
    frames = np.frombuffer(posteriors.frames, FRAME_DTYPE)
    frame_count = round((segment.end - segment.start) / posteriors.frame_duration) + 1
    log_probs = np.full((frame_count, posteriors.alphabet.label_count), -MAX_LABEL_COST, np.float32)
    log_probs[np.setdiff1d(np.arange(frame_count), frames["index"]), BLANK] = 0.0
    log_probs[frames["index"][:, None], frames["labels"]] = -COST_STEP * frames["costs"]
    return log_probs


def report_fit(name: str, tables: list[np.ndarray], set_weights: list[float], shipped: np.ndarray) -> None:
    for source, coefficients in (("estimated", fit_logistic(tables, set_weights)), ("shipped", shipped)):
        errors = ", ".join(f"{compute_calibration_error(table, coefficients):.3f}" for table in tables)
        print(f"{name}, {source}: {coefficients.round(2).tolist()}; calibration error per set: {errors}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("--other-hours", type=float, default=3.0)
    arguments = parser.parse_args()
    clip_sets = [decode_set(arguments.data_directory, name) for name in (HUMAN_SET, SYNTHETIC_SET)]
    detections = []
    for clips in clip_sets:
        words = list_present_words(clips)
        detections.append(
            tabulate_detections(
                clips, words + choose_absent_words(arguments.data_directory, clips, len(words))
            )
        )
    calibration = Calibration()
    shipped = np.array([calibration.bias, calibration.letter_weight, -calibration.cost_weight])
    report_fit("bias, letter_weight, -cost_weight", detections, [1, 1], shipped)

    language_model = read_language_model(find_model("so", None) / LANGUAGE_MODEL_FILENAME)
    alphabet = clip_sets[0][0].segments[0].posteriors.alphabet
    word_ids = {word: index for index, word in enumerate(language_model.words)}
    estimator = ConfidenceEstimator(word_ids, language_model.build_table(), alphabet)
    other_clips = decode_other_speech(arguments.data_directory, arguments.other_hours)[:OTHER_CLIP_COUNT]
    tables = [tabulate_words(clips, estimator) for clips in (*clip_sets, other_clips)]
    report_fit("WEIGHTS", tables, [1, 1, OTHER_SPEECH_WEIGHT], WEIGHTS)


if __name__ == "__main__":
    main()

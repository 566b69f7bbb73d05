"""Measures the recognizer's letter errors and posteriors, and reproduces them on generated text."""

from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from asr.alphabet import BLANK, SEPARATOR, Alphabet
from asr.posteriors import FRAME_DTYPE
from benchmarks.search.speech import Clip
from languages import get_language

FRAME_POOL_SIZE = 256
CONFUSION_SMOOTHING = 0.05


@dataclass(frozen=True)
class ErrorModel:
    alphabet: Alphabet
    frame_duration: float
    substitutions: np.ndarray  # P(recognized label | spoken label). The blank stands for a deletion.
    insertions: np.ndarray  # P(this label is inserted after a spoken label). The blank stands for none.
    frame_pool: np.ndarray  # Real frames, by their best label.
    frames_per_label: float

    def corrupt_labels(self, labels: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Return a recognized and an inserted label per spoken label, shape (labels, 2), blank for none."""
        label_count = self.alphabet.label_count
        thresholds = (self.substitutions.cumsum(axis=1) + np.arange(label_count)[:, None]).ravel()
        recognized = np.searchsorted(thresholds, labels + random.random(len(labels))) % label_count
        inserted = random.choice(label_count, len(labels), p=self.insertions)
        return np.stack([recognized, inserted], axis=1)

    def corrupt_word(self, word: str, error_count: int, random: np.random.Generator) -> list[int]:
        """Return the labels of `word` with exactly `error_count` letter errors, and splits at their rate."""
        labels = np.array(self.alphabet.encode_word(word))
        while True:
            pairs = self.corrupt_labels(np.tile(labels, 64), random).reshape(64, -1)
            for row in pairs.tolist():
                recognized = [label for label in row[:-1] if label != BLANK]
                letters = self.alphabet.encode_word("·".join(map(self.alphabet.get_letter, recognized)))
                if Levenshtein.distance(letters, labels.tolist()) == error_count:
                    return recognized


def estimate_error_model(clip_sets: list[list[Clip]]) -> ErrorModel:
    """Align each clip's greedy letters with its sentence. Each set has the same weight."""
    posteriors = [segment.posteriors for clips in clip_sets for clip in clips for segment in clip.segments]
    alphabet = posteriors[0].alphabet
    substitutions = np.full((alphabet.label_count,) * 2, CONFUSION_SMOOTHING)
    insertions = np.zeros(alphabet.label_count)
    recognized_count = 0
    for clips in clip_sets:
        weight = max(map(_sum_durations, clip_sets)) / _sum_durations(clips)
        for clip in clips:
            spoken = encode_words(
                [token.text for token in get_language("so").expand_text(clip.sentence)], alphabet
            )
            recognized = encode_words(
                " ".join(segment.letters for segment in clip.segments).split(), alphabet
            )
            recognized_count += len(recognized)
            outcomes = list(spoken)
            for operation, spoken_index, recognized_index in Levenshtein.editops(spoken, recognized):
                if operation == "insert":
                    insertions[recognized[recognized_index]] += weight
                else:
                    outcomes[spoken_index] = recognized[recognized_index] if operation == "replace" else BLANK
            np.add.at(substitutions, (spoken, outcomes), weight)
    insertions[BLANK] = substitutions.sum() - insertions.sum()
    frames = np.frombuffer(b"".join(item.frames for item in posteriors), FRAME_DTYPE)
    return ErrorModel(
        alphabet,
        posteriors[0].frame_duration,
        substitutions / substitutions.sum(axis=1, keepdims=True),
        insertions / insertions.sum(),
        np.stack([_sample_frames(frames, label) for label in range(alphabet.label_count)]),
        len(frames) / recognized_count,
    )


def encode_words(words: list[str], alphabet: Alphabet) -> list[int]:
    return [label for word in words for label in (*alphabet.encode_word(word), SEPARATOR)]


def _sum_durations(clips: list[Clip]) -> float:
    return sum(clip.duration for clip in clips)


def _sample_frames(frames: np.ndarray, label: int) -> np.ndarray:
    matching_frames = frames[frames["labels"][:, 0] == label]
    pool = np.resize(
        np.random.default_rng(label).permutation(matching_frames if len(matching_frames) else frames),
        FRAME_POOL_SIZE,
    )
    pool["labels"][:, 0] = label
    return pool

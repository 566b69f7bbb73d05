"""Finds dropouts and long silences in a file's level, measured every 10 ms."""

import numpy as np
from numpy.typing import NDArray

from ingest.quality.findings import Finding, FindingKind

LEVEL_RATE = 100  # Levels per second. Levels and their differences are in decibels, relative to full scale.
DIGITAL_SILENCE = -100

MIN_SILENCE_DURATION = 10
MAX_SILENCE_LEVEL, ALWAYS_SILENT_LEVEL = -45, -70
MIN_SILENCE_DEPTH = 25  # Below the file's loud seconds, so that a quiet transfer is not one long silence.

MAX_DROPOUT_LENGTH = 2 * LEVEL_RATE
MIN_DROPOUT_DEPTH = 15  # Below the noise floor, which a pause in speech does not pass.
MIN_DROPOUT_STEP = 25  # From the signal on both sides, within two levels.
MIN_DROPOUT_EDGE_LEVEL = -60
# With this many gaps, taking this share of the time, an editor or a noise gate has emptied the pauses.
MIN_EDITED_GAP_COUNT, MIN_EDITED_SHARE = 5, 0.03


def find_runs(is_set: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Return the start and stop index of each run of true values, with shape (runs, 2)."""
    return np.flatnonzero(np.diff(is_set, prepend=False, append=False)).reshape(-1, 2)


def convert_to_decibels(powers: NDArray[np.floating]) -> NDArray[np.floating]:
    return 10 * np.log10(powers + 1e-12)


def find_silences(levels: NDArray[np.int8]) -> list[Finding]:
    seconds = levels[: len(levels) - len(levels) % LEVEL_RATE].reshape(-1, LEVEL_RATE)
    if not len(seconds):
        return []
    second_levels = np.sort(seconds, axis=1)[:, int(0.9 * LEVEL_RATE)]  # A click does not end a silence.
    loud_level = float(np.quantile(second_levels, 0.995, method="higher"))
    threshold = np.clip(loud_level - MIN_SILENCE_DEPTH, ALWAYS_SILENT_LEVEL, MAX_SILENCE_LEVEL)
    return [
        Finding(FindingKind.SILENCE, start, stop)
        for start, stop in find_runs(second_levels < threshold).tolist()
        if stop - start >= MIN_SILENCE_DURATION
    ]


def find_dropouts(levels: NDArray[np.int8]) -> list[Finding]:
    audible_levels = levels[levels > DIGITAL_SILENCE]
    if not len(audible_levels):
        return []
    noise_floor = int(np.quantile(audible_levels, 0.1, method="lower"))
    gaps = find_runs(levels < noise_floor - MIN_DROPOUT_DEPTH)
    gaps = gaps[gaps[:, 1] - gaps[:, 0] <= MAX_DROPOUT_LENGTH]
    is_edited = len(gaps) >= MIN_EDITED_GAP_COUNT and np.diff(gaps).sum() > MIN_EDITED_SHARE * len(levels)
    reference_level = int(np.median(audible_levels)) if is_edited else noise_floor
    findings = []
    for start, stop in gaps.tolist():
        if start >= 2 and stop + 2 <= len(levels):
            edge_level = int(min(levels[start - 2 : start].max(), levels[stop : stop + 2].max()))
            step = edge_level - int(levels[start:stop].min())
            if step >= MIN_DROPOUT_STEP and edge_level >= max(reference_level - 3, MIN_DROPOUT_EDGE_LEVEL):
                findings.append(Finding(FindingKind.DROPOUT, start / LEVEL_RATE, stop / LEVEL_RATE))
    return findings

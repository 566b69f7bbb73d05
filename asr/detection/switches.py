"""Finding where the language changes inside a window."""

import numpy as np
from numpy.typing import NDArray

from asr.detection.detector import CLASSES, NON_SPEECH
from asr.encoder.filterbank import FRAME_DURATION, SAMPLE_RATE
from asr.voice_activity import SpeechWindow

FRAME_LENGTH = round(FRAME_DURATION * SAMPLE_RATE)
MIN_PART_FRAME_COUNT = 60
MIN_SWITCH_MARGIN = 8.0  # By which a side's language must outscore the other side's, averaged over both.
PAUSE_SEARCH_FRAME_COUNT = 20
PAUSE_FRAME_COUNT = 7


def find_switch(class_scores: NDArray[np.float32]) -> int | None:
    """Return the frame that best separates two languages, or None if there is only one."""
    frames = np.arange(MIN_PART_FRAME_COUNT, len(class_scores) - MIN_PART_FRAME_COUNT)
    totals = np.cumsum(np.delete(class_scores, CLASSES.index(NON_SPEECH), axis=1), axis=0)
    before, after = totals[frames - 1], totals[-1] - totals[frames - 1]
    rows, first, second = np.arange(len(frames)), before.argmax(axis=1), after.argmax(axis=1)
    first_margins = (before[rows, first] - before[rows, second]) / frames
    second_margins = (after[rows, second] - after[rows, first]) / (len(class_scores) - frames)
    candidates = np.flatnonzero((first_margins + second_margins) / 2 >= MIN_SWITCH_MARGIN)
    if len(candidates) == 0:
        return None
    return int(frames[candidates[(before.max(axis=1) + after.max(axis=1))[candidates].argmax()]])


def split_window(window: SpeechWindow, frame: int | None) -> tuple[SpeechWindow, SpeechWindow]:
    """Cut at the quietest point near `frame`, which `find_switch` returned, or else anywhere inside."""
    if frame is None:
        first_frame = MIN_PART_FRAME_COUNT
        end_frame = len(window.waveform) // FRAME_LENGTH - MIN_PART_FRAME_COUNT
    else:
        first_frame, end_frame = frame - PAUSE_SEARCH_FRAME_COUNT, frame + PAUSE_SEARCH_FRAME_COUNT
    samples = window.waveform[first_frame * FRAME_LENGTH : end_frame * FRAME_LENGTH]
    energies = np.convolve(samples.reshape(-1, FRAME_LENGTH).var(axis=1), np.ones(PAUSE_FRAME_COUNT), "valid")
    cut = (first_frame + int(energies.argmin()) + PAUSE_FRAME_COUNT // 2) * FRAME_LENGTH
    return (
        SpeechWindow(window.start_sample, window.waveform[:cut]),
        SpeechWindow(window.start_sample + cut, window.waveform[cut:]),
    )

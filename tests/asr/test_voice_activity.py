from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asr.voice_activity import find_speech_windows
from tests.asr.tiny_model import generate_bursts


def generate_hiss(duration):
    return 0.001 * np.random.default_rng(7).standard_normal(round(duration * 16000)).astype(np.float32)


def find_spans(blocks, start_sample=0):
    windows = find_speech_windows(blocks, start_sample)
    return [(window.start_sample / 16000, window.end_sample / 16000) for window in windows]


@pytest.mark.parametrize(
    "waveform",
    [np.zeros(480000), 50 * generate_hiss(30), np.sin(np.arange(480000) * 0.3), np.zeros(0), np.ones(5)],
    ids=["silence", "hiss", "tone", "empty", "five samples"],
)
def test_steady_sound_has_no_windows(waveform):
    assert find_spans([waveform.astype(np.float32)]) == []


def test_times_after_a_long_silence_are_those_of_the_file():
    [(start, end)] = find_spans([generate_hiss(300), generate_bursts(3), generate_hiss(20)])

    assert 299.6 < start < 300
    assert 303 < end < 303.4


def test_continuous_speech_is_cut_in_its_pause():
    spans = find_spans([generate_bursts(7), generate_hiss(0.4), generate_bursts(7)])

    assert len(spans) == 2
    assert 7 < spans[0][1] <= spans[1][0] < 7.4


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.tuples(st.floats(0, 15), st.floats(0.5, 25)), min_size=1, max_size=3), st.integers(1, 9))
def test_windows_cover_all_speech_whatever_the_blocks_and_the_resumption_point(durations, block_count):
    parts = [part for pause, speech in durations for part in (generate_hiss(pause), generate_bursts(speech))]
    waveform = np.concatenate(parts)
    windows = list(find_speech_windows(np.array_split(waveform, block_count)))

    is_covered = np.zeros(len(waveform), bool)
    for window in windows:
        is_covered[window.start_sample : window.end_sample] = True
        assert len(window.waveform) <= 10.25 * 16000
    assert np.square(waveform[~is_covered]).sum() < 0.02 * np.square(waveform).sum()
    assert all(first.end_sample <= second.start_sample for first, second in pairwise(windows))
    resumption = windows[0].end_sample
    assert find_spans([waveform[resumption:]], resumption) == find_spans([waveform])[1:]

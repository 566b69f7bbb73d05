"""The shipped Somali model with the downloaded encoder."""

import numpy as np
import pytest

from asr.evaluation import evaluate_recognizer
from asr.manifest import read_manifest
from asr.recognizer import load_recognizer
from tests.ingest.media import write_wav

pytestmark = pytest.mark.real_model


@pytest.fixture(scope="module")
def recognizer(encoder_graph_path):
    return load_recognizer("so")


def test_word_error_rate_on_human_speech_is_at_most_60_percent(recognizer, shared_directory):
    rows = read_manifest(shared_directory / "data" / "speech" / "somali-fleurs" / "dev.tsv")

    assert evaluate_recognizer(recognizer, rows, lambda clip_count: None).wer <= 0.6


def test_intermittent_beeps_over_hiss_give_no_words(recognizer, tmp_path):
    times = np.arange(12 * 16000) / 16000
    beeps = 0.3 * np.sin(2 * np.pi * 1000 * times) * (times % 1 < 0.2)
    path = write_wav(
        tmp_path / "pips.wav", beeps + 0.003 * np.random.default_rng(0).standard_normal(len(times))
    )

    assert [word.text for segment in recognizer.transcribe_file(path) for word in segment.words] == []

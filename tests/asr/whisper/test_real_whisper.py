"""whisper-base, converted from its published weights."""

import numpy as np
import pytest

from asr.audio import read_waveform
from asr.recognizer import load_recognizer
from asr.scoring import compute_error_rates
from asr.whisper.cache import get_converted_directory, get_snapshot
from languages import get_language
from tests.ingest.media import write_wav

pytestmark = pytest.mark.real_model
MODEL_NAME = "whisper-base"


@pytest.fixture
def speech_directory(shared_directory):
    if not get_converted_directory(get_snapshot(MODEL_NAME)).is_dir():
        pytest.skip(f"{MODEL_NAME} is missing; `raadi model download {MODEL_NAME}` installs it")
    return shared_directory / "data" / "speech"


def test_a_french_story_after_a_long_silence_is_transcribed_in_time(speech_directory, tmp_path):
    story_path = speech_directory / "french-stories" / "0302.opus"
    path = write_wav(
        tmp_path / "story.wav", np.concatenate([np.zeros(60 * 16000), read_waveform(story_path)])
    )
    segments = list(load_recognizer("fr", MODEL_NAME).transcribe_file(path))

    reference = story_path.with_suffix(".txt").read_text(encoding="utf-8")
    hypothesis = " ".join(segment.text for segment in segments)
    assert compute_error_rates([reference], [hypothesis], get_language("fr")).wer < 0.35
    assert 60 < segments[0].words[0].start < 64


def test_somali_and_french_in_one_file_are_told_apart(speech_directory, encoder_graph_path, tmp_path):
    somali = read_waveform(speech_directory / "somali-tv" / "speech-2012.mp3")[20 * 16000 : 26 * 16000]
    french = read_waveform(speech_directory / "french-stories" / "0001.opus")[31 * 16000 : 38 * 16000]
    path = write_wav(tmp_path / "program.wav", np.concatenate([somali, french]))
    words = [
        (word.start > 6, segment.language)
        for segment in load_recognizer("und", MODEL_NAME).transcribe_file(path)
        for word in segment.words
        if abs(word.start - 6) > 0.5
    ]

    assert set(words) == {(False, "so"), (True, "fr")}

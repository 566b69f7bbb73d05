import json
import shutil
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest

from asr.errors import ModelError
from asr.model import SHIPPED_MODEL_DIRECTORY
from asr.model_selection import has_model
from asr.recognizer import load_recognizer
from tests.asr.tiny_model import generate_bursts
from tests.ingest.media import write_speech, write_wav


@pytest.fixture(scope="module")
def recognizer(tiny_model_directory):
    return load_recognizer("so", tiny_model_directory / "so")


def test_words_and_roots_are_timed_in_order_inside_the_speech(recognizer, tmp_path):
    path = write_wav(tmp_path / "tape.wav", np.concatenate([np.zeros(60 * 16000), generate_bursts(15)]))
    segments = list(recognizer.transcribe_file(path))

    assert len(segments) >= 2
    for spans in ([word for s in segments for word in s.words], [root for s in segments for root in s.roots]):
        assert spans[0].start >= 59.7 and spans[-1].end <= 75
        assert all(first.start < first.end <= second.start for first, second in pairwise(spans))
    for segment in segments:
        assert segment.text == " ".join(word.text for word in segment.words)
        assert "".join(root.text for root in segment.roots) == segment.letters.replace(" ", "")
        assert all(0 <= word.confidence <= 1 and "".join(word.roots) == word.text for word in segment.words)
        assert segment.posteriors.frames


def test_a_resumed_decode_equals_the_rest_of_an_uninterrupted_one(recognizer, tmp_path):
    path = write_speech(tmp_path / "tape.wav", 25)
    segments = list(recognizer.transcribe_file(path))

    assert list(recognizer.transcribe_file(path, start=segments[0].end)) == segments[1:] != []


@pytest.mark.parametrize("duration", [0.001, 0.03, 0.13, 0.3])
def test_a_very_short_file_decodes(recognizer, tmp_path, duration):
    segments = recognizer.transcribe_file(write_speech(tmp_path / "click.wav", duration))

    assert all(segment.end <= duration for segment in segments)


def test_decoding_imports_neither_torch_nor_django(tiny_model, tmp_path, pytestconfig):
    path = write_speech(tmp_path / "tape.wav")
    command = [sys.executable, "-X", "importtime", "-m", "portal", "transcribe", path, "--language", "so"]
    result = subprocess.run(command, capture_output=True, text=True, check=True, cwd=pytestconfig.rootpath)

    imported_packages = {line.split("|")[-1].strip().split(".")[0] for line in result.stderr.splitlines()}
    assert json.loads(result.stdout)["segments"][0]["words"]
    assert "onnxruntime" in imported_packages
    assert not imported_packages & {"torch", "django", "transformers", "faster_whisper", "ctranslate2"}


def test_a_language_without_a_model_is_refused_with_those_that_have_one():
    assert has_model("SO") and not has_model("xx")
    with pytest.raises(ModelError, match=r"'xx'.*: aa, ar, fr, so"):
        load_recognizer("xx")


def test_a_model_of_another_language_is_refused(tiny_model_directory):
    with pytest.raises(ModelError, match="for the language 'so', not 'fr'"):
        load_recognizer("fr", tiny_model_directory / "so")


@pytest.mark.parametrize("filename", ["model.json", "head.onnx", "trigram.npz", "encoder.onnx"])
def test_a_damaged_model_file_is_named(tiny_model_directory, tmp_path, filename):
    directory = shutil.copytree(tiny_model_directory / "so", tmp_path / "model")
    (directory / filename).write_bytes((directory / filename).read_bytes()[:100])

    with pytest.raises(ModelError, match=filename):
        load_recognizer("so", directory)


def test_the_shipped_somali_model_is_at_most_25_megabytes():
    sizes = {path.name: path.stat().st_size for path in (SHIPPED_MODEL_DIRECTORY / "so").iterdir()}

    assert set(sizes) == {"model.json", "detector.npz", "head.onnx", "trigram.npz", "README.md"}
    assert sum(sizes.values()) <= 25_000_000

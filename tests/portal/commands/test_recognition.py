"""`raadi transcribe` and `raadi evaluate`, with the tiny model."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

from portal.cli import cli
from tests.ingest.media import write_speech, write_wav

pytestmark = pytest.mark.usefixtures("tiny_model")


def run_command(*arguments):
    return CliRunner().invoke(cli, [*map(str, arguments), "--language", "so"], catch_exceptions=False)


def test_transcribe_prints_the_documented_json_and_leaves_the_archive_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("RAADI_HOME", str(tmp_path / "home"))
    [segment] = json.loads(run_command("transcribe", write_speech(tmp_path / "tape.wav")).stdout)["segments"]

    assert set(segment) >= {"start", "end", "text", "speaker", "language", "words"}
    assert set(segment["words"][0]) == {"start", "end", "text", "confidence", "roots"}
    assert not (tmp_path / "home").exists()


def test_transcribe_writes_subtitles(tmp_path):
    result = run_command("transcribe", write_speech(tmp_path / "tape.wav"), "--format", "VTT")

    assert result.stdout.startswith("WEBVTT") and " --> " in result.stdout


def test_transcribe_says_when_there_is_no_speech(tmp_path):
    result = run_command("transcribe", write_wav(tmp_path / "blank.wav", np.zeros(32000)))

    assert json.loads(result.stdout) == {"segments": []}
    assert "no speech" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.wav"], "missing.wav: No such file"),
        (["tape.wav", "--model", "large"], "Unknown model 'large'"),
    ],
)
def test_transcribe_fails_with_a_message(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(write_speech(tmp_path / "tape.wav").parent)
    result = run_command("transcribe", *arguments)

    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_evaluate_counts_a_silent_clip_as_deleted_words(tmp_path):
    segments = json.loads(run_command("transcribe", write_speech(tmp_path / "a.wav", 12)).stdout)["segments"]
    words = [word["text"] for segment in segments for word in segment["words"]]
    write_wav(tmp_path / "b.wav", np.zeros(16000))
    (tmp_path / "dev.tsv").write_text(f"path\tsentence\nb.wav\troob ayaa\na.wav\t{' '.join(words)}\n")
    rates = json.loads(run_command("evaluate", tmp_path / "dev.tsv", "--json").stdout)

    assert rates["wer"] == pytest.approx(2 / rates["word_count"])
    assert 0 < rates["cer"] < 0.5 and 0 < rates["root_error_rate"] < 0.5

"""`raadi convert` and `raadi align`, and transcripts beside the recordings of `raadi ingest`."""

import json

import pytest

from asr.acoustic_model import AcousticModel, AcousticScores
from ingest.formats import OUTPUT_FORMATS, write_transcript
from ingest.models import Recording
from ingest.transcripts.passages import load_transcript
from tests.asr.decoder.posteriors import spell_log_probs
from tests.ingest.factories import build_segment
from tests.ingest.media import write_speech
from tests.portal.commands.test_ingest import invoke_raadi, search_titles

WRITTEN_SPEECH = "Kalluun fara badan xeebta joogo."
UNWRITTEN_SPEECH = "bisha ramadaan ayaa la arkay"
ABSENT_TEXT = "Qoraalkan cidina ma akhrin."


@pytest.fixture
def audio_path(tmp_path, tiny_model, monkeypatch):
    """A recording in which the acoustic model hears WRITTEN_SPEECH and then UNWRITTEN_SPEECH."""
    log_probs = spell_log_probs(f"{WRITTEN_SPEECH} {UNWRITTEN_SPEECH}")
    monkeypatch.setattr(AcousticModel, "score_waveform", lambda self, waveform: AcousticScores(log_probs))
    return write_speech(tmp_path / "tape.wav", 4)


def write_text(audio_path, text):
    audio_path.with_suffix(".txt").write_text(text, encoding="utf-8")
    return audio_path.with_suffix(".txt")


def test_untimed_text_converts_only_to_formats_without_times(tmp_path):
    path = write_text(tmp_path / "tape", "CALI: roob\n\nayaa")

    refusal = invoke_raadi("convert", path, "--format", "vtt")

    assert invoke_raadi("convert", path, "--format", "txt").stdout == "CALI: roob\nayaa\n"
    assert json.loads(invoke_raadi("convert", path).stdout)["segments"] == []
    assert (refusal.exit_code, refusal.stdout) == (1, "")
    assert "raadi align" in refusal.stderr


def test_align_times_spoken_text_and_reports_the_rest(audio_path):
    text_path = write_text(audio_path, f"{WRITTEN_SPEECH}\n{ABSENT_TEXT}")

    result = invoke_raadi("align", audio_path, text_path, "--language", "so")
    subtitles = invoke_raadi("align", audio_path, text_path, "--language", "so", "--format", "vtt").stdout

    spoken, absent = json.loads(result.stdout)["segments"]
    assert [word["start"] for word in spoken["words"][:3]] == pytest.approx([0, 0.36, 0.66], abs=0.02)
    assert {word["confidence"] for word in absent["words"]} == {0}
    assert f"Not found in the audio at 0:01: {ABSENT_TEXT}" in result.stderr
    assert WRITTEN_SPEECH in subtitles
    assert ABSENT_TEXT not in subtitles


@pytest.mark.parametrize(
    ("text", "language_code", "expected_message"),
    [(ABSENT_TEXT, "so", "None of the text"), ("نزل المطر", "ar", "only text in the Latin script")],
)
def test_align_fails_with_the_cause(audio_path, text, language_code, expected_message):
    result = invoke_raadi("align", audio_path, write_text(audio_path, text), "--language", language_code)

    assert (result.exit_code, result.stdout) == (1, "")
    assert expected_message in result.stderr


@pytest.mark.parametrize("format_name", ["trs", "eaf", "textgrid", "ctm", "stm", "whisper"])
def test_a_timed_transcript_supplies_searchable_phrases(archive, tmp_path, format_name):
    path = write_speech(tmp_path / "tape.wav")
    text = write_transcript([build_segment("kalluun fara badan")], format_name)
    path.with_suffix(OUTPUT_FORMATS[format_name].suffix).write_text(text, encoding="utf-8")

    assert "imported" in invoke_raadi("ingest", path, "--language", "so").stdout
    assert Recording.objects.get().passages.get().text == "kalluun fara badan"
    assert search_titles('"kalluun fara"') == ["tape"]


def test_aligned_text_supplies_its_words_and_other_speech_stays_searchable(archive, audio_path):
    invoke_raadi("ingest", audio_path, "--language", "so")
    (decoded,) = load_transcript(Recording.objects.get(), include_hypotheses=True)
    write_text(audio_path, f"CALI: {WRITTEN_SPEECH}\n{ABSENT_TEXT}")

    for _ in range(2):
        result = invoke_raadi("ingest", audio_path)

        segments = load_transcript(Recording.objects.get(), include_hypotheses=True)
        assert "imported" in result.stdout
        assert "5 of its 9 words were found" in result.stderr
        assert [(segment.speaker, segment.text) for segment in segments] == [
            ("CALI", WRITTEN_SPEECH),
            (None, UNWRITTEN_SPEECH),
        ]
        assert sum(len(segment.posteriors.frames) for segment in segments) == len(decoded.posteriors.frames)
    assert search_titles("xeebta") == search_titles("ramadaan") == ["tape"]
    assert search_titles("akhrin") == []


def test_text_that_does_not_align_leaves_the_decoded_words(archive, audio_path):
    write_text(audio_path, ABSENT_TEXT)

    result = invoke_raadi("ingest", audio_path, "--language", "so")

    assert result.exit_code == 0
    assert "machine" in result.stdout
    assert "so the audio is decoded instead" in result.stderr
    assert search_titles("ramadaan") == ["tape"]


def test_a_language_without_a_model_gets_its_aligned_text(archive, audio_path):
    write_text(audio_path, "Kalluun fara badan")

    assert "imported" in invoke_raadi("ingest", audio_path, "--language", "sw").stdout
    assert "aligned already" in invoke_raadi("ingest", audio_path).stderr
    assert search_titles("kalluun") == ["tape"]


@pytest.mark.real_model
def test_the_cues_of_a_french_broadcast_get_word_times(shared_directory, encoder_graph_path):
    audio_path = shared_directory / "formats" / "audio" / "frint980428.wav"
    text_path = shared_directory / "formats" / "trs" / "frint980428.trs"

    segments = json.loads(invoke_raadi("align", audio_path, text_path, "--language", "fr").stdout)["segments"]

    # The transcriber put this cue at 13.644 to 16.267 s.
    (segment,) = [segment for segment in segments if segment["text"].startswith("la consultation")]
    assert all(word["confidence"] > 0 for word in segment["words"])
    assert (segment["start"], segment["end"]) == pytest.approx((13.644, 16.267), abs=0.3)

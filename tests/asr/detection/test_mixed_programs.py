from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest

from asr.acoustic_model import AcousticModel, AcousticScores
from asr.detection.detector import CLASSES, NON_SPEECH, OTHER, read_detector, write_detector
from asr.detection.routing import Analysis, choose_languages, route_windows
from asr.errors import ModelError
from asr.recognizer import load_recognizer
from asr.training.detector_recipe import train_detector
from asr.transcript import Segment, Word
from asr.voice_activity import SpeechWindow
from tests.asr.decoder.posteriors import spell_log_probs
from tests.asr.detection.mixed_program import OFFSET_STEP, install_models, write_program
from tests.asr.tiny_model import generate_bursts


@pytest.fixture
def engine(tiny_model, monkeypatch):
    return install_models(monkeypatch)


def transcribe_program(tmp_path, *turns, language_code="und"):
    return list(load_recognizer(language_code).transcribe_file(write_program(tmp_path / "a.wav", *turns)))


def choose_after(previous_code, evidence, confidence=0.8):
    segment = Segment(0, 3, "a b c", "so", (Word(0, 1, "a", confidence),) * 3)
    previous = Analysis(None, segment, {"so": 0, "fr": 0, "ar": 0} | {previous_code: 50})
    *_, route = choose_languages([previous, Analysis(None, segment, evidence)], "so")
    return route.language_code, route.segment.is_language_uncertain


def test_each_turn_is_decoded_in_its_language_even_inside_a_window(engine, tmp_path):
    segments = transcribe_program(tmp_path, (OTHER, 2.5), ("fr", 13), ("ar", 3), (OTHER, 5))

    turns = [(code, list(run)) for code, run in groupby(segments, lambda segment: segment.language)]
    assert [code for code, _ in turns] == ["so", "fr", "ar", "so"]
    assert [run[0].start for _, run in turns] == pytest.approx([0, 2.5, 15.5, 18.5], abs=0.6)
    assert turns[2][1][0].text.startswith("نشرة") and turns[3][1][0].posteriors
    assert len(engine.encoded_durations) == 2


def test_a_weakly_somali_window_is_split_at_its_pause(engine, tmp_path, monkeypatch):
    score_waveform = AcousticModel.score_waveform

    def blur_scores(self, waveform):
        scores = score_waveform(self, waveform)
        return replace(scores, class_scores=0 * scores.class_scores + scores.class_scores.mean(axis=0))

    monkeypatch.setattr(AcousticModel, "score_waveform", blur_scores)
    somali, french = generate_bursts(3.3), generate_bursts(3.4) + OFFSET_STEP
    window = SpeechWindow(0, np.concatenate([somali, np.zeros(4800, np.float32), french]))
    routes = list(route_windows(load_recognizer("so"), [window]))

    assert [route.language_code for route in routes] == ["so", "fr"]
    assert 3.3 <= routes[1].window.start <= 3.6


def test_somali_alone_is_decoded_as_if_its_language_were_given(engine, tmp_path):
    detected, given = (
        transcribe_program(tmp_path, (OTHER, 15), language_code=code) for code in ("und", "so")
    )

    assert [segment.words for segment in detected] == [segment.words for segment in given]
    assert engine.encoded_durations == []


def test_a_given_language_wins(engine, tmp_path):
    assert {segment.language for segment in transcribe_program(tmp_path, ("fr", 5), language_code="so")} == {
        "so"
    }


@pytest.mark.parametrize(
    ("probabilities", "expected"),
    [
        ((0.9, 0.0), ("fr", False)),
        ((0.3, 0.0), ("fr", True)),
        ((0.0, 0.9), ("ar", False)),
        ((0.0, 0.2), ("so", True)),
    ],
)
def test_whisper_gives_a_second_opinion(engine, tmp_path, probabilities, expected):
    engine.detect_languages = lambda encoding: dict(zip(("fr", "ar"), probabilities, strict=True))
    (segment,) = transcribe_program(tmp_path, ("fr", 3))

    assert (segment.language, segment.is_language_uncertain) == expected


def test_a_missing_whisper_model_is_reported_with_the_alternative(engine, tmp_path, monkeypatch):
    def raise_error(source, language_codes):
        raise ModelError("Cannot download it.")

    monkeypatch.setattr("asr.whisper.recognizer.load_whisper_recognizers", raise_error)

    with pytest.raises(ModelError, match=r"Arabic speech was detected.*Cannot download it.*language to so"):
        transcribe_program(tmp_path, ("ar", 3))


def test_weak_evidence_continues_the_previous_language():
    evidence = {"so": 0, "fr": 1, "ar": -20}

    assert choose_after("so", evidence) == ("so", True)
    assert choose_after("fr", evidence) == ("fr", False)


def test_speech_that_decodes_badly_as_somali_is_flagged():
    evidence = {"so": 0, "fr": -30, "ar": -30}

    assert choose_after("so", evidence, confidence=0.8) == ("so", False)
    assert choose_after("so", evidence, confidence=0.1) == ("so", True)


@pytest.mark.parametrize(
    ("class_name", "letters", "has_words"),
    [
        (NON_SPEECH, "ayaa ka ayaa ka", False),
        (NON_SPEECH, "geel iyo ari cabbay", True),
        (OTHER, "ayaa", True),
    ],
)
def test_music_has_words_only_if_its_letters_vary_but_always_posteriors(
    tiny_model, class_name, letters, has_words
):
    scores = AcousticScores(spell_log_probs(letters), 100 * np.eye(len(CLASSES))[[CLASSES.index(class_name)]])
    segment = load_recognizer("so").build_segment(SpeechWindow(0, np.zeros(16000)), scores)

    assert bool(segment.words) == has_words and segment.posteriors.frames


def test_a_trained_detector_separates_classes_under_correlated_noise(tmp_path):
    rng = np.random.default_rng(0)
    names = CLASSES * 30

    def generate_states(name):
        speaker_offset = rng.standard_normal() * np.ones(8)
        return np.eye(8)[CLASSES.index(name)] + speaker_offset + rng.standard_normal((100, 1, 8))

    write_detector(train_detector(list(map(generate_states, names)), names), tmp_path)
    detector = read_detector(tmp_path)

    predictions = [
        CLASSES[detector.score_frames(generate_states(name)).sum(axis=0).argmax()] for name in names
    ]
    assert np.mean(np.array(predictions) == names) > 0.95

import pytest

from asr.whisper.recognizer import WhisperRecognizer
from tests.asr.whisper.scripted_engine import ScriptedEngine, create_window, score_by_level

MUSIC = -0.1


@pytest.fixture(autouse=True)
def replace_silero(monkeypatch):
    monkeypatch.setattr("asr.whisper.recognizer.score_window", score_by_level)


def transcribe_windows(engine, *windows, phrases=()):
    recognizer = WhisperRecognizer("scripted", engine, "fr")
    recognizer.set_vocabulary(phrases)
    return [segment for task in recognizer.plan_tasks(windows) for segment in task()]


def test_windows_share_a_chunk_and_words_keep_the_times_of_the_file():
    engine = ScriptedEngine("Bonjour Djibouti, voici l'actualité.")
    first, second = transcribe_windows(engine, create_window(10, 1), create_window(3600, 1))

    assert engine.encoded_durations == [2]
    assert (first.text, second.text) == ("Bonjour Djibouti,", "voici l'actualité.")
    assert [(word.start, word.end) for word in second.words] == [(3600, 3600.5), (3600.5, 3601)]
    assert "".join(first.words[1].roots) == "djibouti"


def test_a_chunk_holds_at_most_30_seconds():
    engine = ScriptedEngine(*[" ".join(f"mot{index}" for index in range(count)) for count in (60, 20)])
    transcribe_windows(engine, *(create_window(10 * index, 10) for index in range(4)))

    assert engine.encoded_durations == [30, 10]


def test_a_skipped_window_is_decoded_again_alone():
    engine = ScriptedEngine("première phrase _ _ dernière phrase", "phrase oubliée")
    segments = transcribe_windows(engine, *(create_window(2 * index, 1) for index in range(3)))

    assert [segment.text for segment in segments] == ["première phrase", "phrase oubliée", "dernière phrase"]
    assert segments[1].words[0].start == 2


def test_a_loop_is_decoded_again_in_halves_and_then_without_repetition():
    loop = "et la pluie " * 20
    engine = ScriptedEngine(loop, "la pluie", loop, "est tombée")
    segments = transcribe_windows(engine, create_window(0, 1), create_window(1, 1), phrases=["Tadjourah"])

    assert [segment.text for segment in segments] == ["la pluie", "est tombée"]
    assert engine.requests[0] == ("fr", ("Tadjourah",), True) and engine.requests[-1] == ("fr", (), False)


def test_a_refrain_is_not_a_loop():
    (segment,) = transcribe_windows(ScriptedEngine("dors mon enfant " * 3), create_window(0, 5))

    assert segment.text.count("dors") == 3


@pytest.mark.parametrize(
    "credit",
    ["Sous-titrage ST' 501", "Sous-titres réalisés par la communauté d'Amara.org", "ترجمة نانسي قنقر"],
)
def test_subtitle_credits_are_removed(credit):
    (segment,) = transcribe_windows(
        ScriptedEngine(f"Les sous-titres arrivent. {credit}"), create_window(0, 6)
    )

    assert segment.text == "Les sous-titres arrivent."


@pytest.mark.parametrize(
    ("languages", "probability", "expected"),
    [({"fr": 0.9}, 0.9, "douce nuit"), ({"fr": 0.1}, 0.9, ""), ({"fr": 0.9}, 0.1, "")],
)
def test_sound_without_speech_has_words_only_if_whisper_is_sure_of_them(languages, probability, expected):
    engine = ScriptedEngine("douce nuit", languages=languages, probability=probability)
    (segment,) = transcribe_windows(engine, create_window(0, 8, MUSIC))

    assert segment.text == expected


def test_a_short_noise_is_not_encoded_and_music_is_kept_apart_from_speech():
    engine = ScriptedEngine("un grand bonjour à tous", languages={"en": 1.0})
    windows = [
        create_window(0, 1),
        create_window(2, 1, MUSIC),
        create_window(4, 1),
        create_window(6, 8, MUSIC),
    ]
    transcribe_windows(engine, *windows)

    assert engine.encoded_durations == [2, 8]

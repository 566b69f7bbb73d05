import json

import pytest

from asr.recognizer import load_recognizer
from asr.training.somali_labels import SOMALI_ALPHABET, spell_in_somali
from asr.training.somali_text import read_sentences, select_vocabulary
from tests.ingest.media import write_speech


@pytest.mark.parametrize(
    ("language_code", "sentence", "expected"),
    [
        ("kab", "Ḥemmleɣ aɛessas!", "xemleq acesas"),
        ("mt", "Ma ħadmitx.", "ma xadmitsh"),
        pytest.param("es", "mucho aire", "mujo ayre", marks=pytest.mark.training),
        pytest.param("ar", "أَنَا عَرَبِي", "ana carabi", marks=pytest.mark.training),
    ],
)
def test_other_languages_are_spelled_by_their_sounds(language_code, sentence, expected):
    labels = SOMALI_ALPHABET.encode_text(spell_in_somali(sentence, language_code))

    assert "".join(map(SOMALI_ALPHABET.get_letter, labels)) == expected


def test_the_corpus_keeps_distinct_somali_sentences_with_numbers_as_words(tmp_path):
    text = "Waxaa yimid 2 nin. The script was written by Smith. Waxaa yimid 2 nin.\n"
    text += "Tixraac\nWaa filim Bollywood ah"
    (tmp_path / "corpus.txt").write_text(text)
    sentences = read_sentences([tmp_path / "corpus.txt"])

    assert sentences == [("waxaa", "yimid", "laba", "nin"), ("waa", "filim", "bollywood", "ah")]
    assert select_vocabulary(sentences) == {"waxaa", "yimid", "laba", "nin", "waa", "filim", "ah"}


@pytest.mark.training
@pytest.mark.real_model
def test_the_recipe_builds_a_model_that_loads(encoder_graph_path, tmp_path, monkeypatch):
    from asr.training import somali_recipe

    monkeypatch.setattr(somali_recipe, "COMMON_VOICE_LANGUAGES", ("mt",))
    monkeypatch.setattr(somali_recipe, "NON_SPEECH_UTTERANCE_COUNT", 1)
    clip_directory = write_speech(tmp_path / "speech" / "common-voice" / "mt" / "1.wav").parent
    (clip_directory / "clips.tsv").write_text("path\tsentence\n1.wav\tBonġu\n", encoding="utf-8")
    (tmp_path / "somali").mkdir()
    sentence = "Roob xooggan ayaa xalay ka da'ay magaalada"
    for filename in somali_recipe.TEXT_FILENAMES:
        content = json.dumps({"text": sentence}) if filename.endswith(".jsonl") else sentence
        (tmp_path / "somali" / filename).write_text(content)

    somali_recipe.build_somali_model(tmp_path, tmp_path / "model", tmp_path / "features", seed=0)

    assert load_recognizer("so", tmp_path / "model").lexicon == set(sentence.lower().split())
    assert len(list((tmp_path / "features").iterdir())) == 3

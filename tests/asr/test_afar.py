import numpy as np

from asr.acoustic_model import AcousticModel
from asr.model import find_model, read_configuration
from asr.recognizer import load_recognizer
from asr.training.afar_recipe import AFAR_ALPHABET, build_afar_model
from asr.training.somali_labels import SOMALI_ALPHABET
from tests.asr.tiny_model import generate_bursts
from tests.ingest.media import write_speech


def compute_probabilities(language_code):
    directory = find_model(language_code)
    return np.exp(
        AcousticModel(directory, read_configuration(directory)).compute_log_probs(generate_bursts(1))
    )


def test_each_sound_of_the_somali_head_counts_for_its_afar_letter(tiny_model):
    somali, afar = compute_probabilities("so"), compute_probabilities("aa")

    for somali_letters, afar_letter in [("x", "c"), ("c", "q"), ("dh", "x"), ("kq", "k"), ("b", "b")]:
        expected = somali[:, SOMALI_ALPHABET.encode_word(somali_letters)].sum(axis=1, keepdims=True)
        np.testing.assert_allclose(afar[:, AFAR_ALPHABET.encode_word(afar_letter)], expected, atol=1e-5)


def test_the_recipe_builds_a_model_that_decodes_with_the_afar_alphabet(tiny_model, tmp_path):
    (tmp_path / "afar").mkdir()
    (tmp_path / "afar" / "news.txt").write_text("Qafar af 16 xaagu.\nQafar baaxo::\n", encoding="utf-8")
    build_afar_model(tmp_path, tmp_path / "model")
    recognizer = load_recognizer("aa", tmp_path / "model")
    (segment,) = recognizer.transcribe_file(write_speech(tmp_path / "tape.wav", 3))

    assert recognizer.lexicon == {"qafar", "af", "xaagu", "baaxo"}
    assert (segment.language, segment.posteriors.alphabet) == ("aa", AFAR_ALPHABET)

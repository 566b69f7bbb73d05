import numpy as np

from asr.decoder.language_model import extend_context, read_language_model, score_word
from asr.decoder.vocabulary import CONTINUATION_LOG_PROB, WORD_LOG_PROB, extend_language_model
from asr.decoder.words import load_word_decoder
from asr.model import LANGUAGE_MODEL_FILENAME, SHIPPED_MODEL_DIRECTORY
from tests.asr.decoder.posteriors import spell_log_probs

MODEL_DIRECTORY = SHIPPED_MODEL_DIRECTORY / "so"


def test_an_added_name_is_decoded_in_its_own_spelling():
    log_probs = spell_log_probs("magaalada goobaadley ayaa", margin=6)

    def decode_text(phrases):
        return [word.text for word in load_word_decoder(MODEL_DIRECTORY, phrases).decode_words(log_probs)]

    assert "goobaadley" not in decode_text([])
    assert decode_text(["Goobaadley", "جيبوتي", "?"]) == ["magaalada", "goobaadley", "ayaa"]


def test_extension_adds_pairs_and_lowers_no_score():
    model = read_language_model(MODEL_DIRECTORY / LANGUAGE_MODEL_FILENAME)
    extended = extend_language_model(model, [["zzxa", "zzxb"], ["iyo"]])
    table, first_id = extended.build_table(), len(model.words)

    assert extended.words == (*model.words, "zzxa", "zzxb")
    assert np.array_equal(extended.log_probs[np.searchsorted(extended.keys, model.keys)], model.log_probs)
    assert score_word(table, 0, first_id) == WORD_LOG_PROB
    assert score_word(table, extend_context(table, 0, first_id), first_id + 1) == CONTINUATION_LOG_PROB

from asr.decoder.letters import FrameSpan, decode_letters, group_roots, join_letters
from asr.training.somali_labels import SOMALI_ALPHABET
from languages import get_language
from tests.asr.decoder.posteriors import spell_log_probs


def test_roots_are_timed_by_their_letters_without_a_lexicon():
    letters = decode_letters(spell_log_probs("dhulka birlab"), SOMALI_ALPHABET)

    assert join_letters(letters) == "dhulka birlab"
    assert list(group_roots(letters, get_language("so"))) == [
        FrameSpan("dhul", 0, 7),
        FrameSpan("ka", 9, 13),
        FrameSpan("bir", 18, 25),
        FrameSpan("lab", 27, 34),
    ]

import pytest

from languages import get_language

afar = get_language("aa")


def test_c_q_and_x_differ_from_somali():
    assert afar.phonetize_word("caxa") == ("ħ", "a", "ɖ", "a")
    assert afar.phonetize_word("Qafar") == ("ʕ", "a", "f", "a", "r")
    assert get_language("so").phonetize_word("caxa") == ("ʕ", "a", "ħ", "a")


def test_dh_is_two_consonants():
    assert afar.extract_roots("baaxo") == ("baax", "o")
    assert afar.extract_roots("badha") == ("bad", "ha")


@pytest.mark.parametrize(
    "forms",
    [
        "baaxo baaxoh baaxol baaxok baaxooxa",
        "sanat sanatih sanatak sanatitteh",
        "num numuk numah",
        "suge sugte sugen sugeh",
        "lee leeh",
    ],
)
def test_inflected_forms_share_a_stem(forms):
    assert len(set(map(afar.stem_word, forms.split()))) == 1


def test_vowel_length_separates_stems():
    assert afar.stem_word("bad") != afar.stem_word("baad")

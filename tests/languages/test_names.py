import pytest

from languages.names import compute_name_key, is_known_name


@pytest.mark.parametrize(
    "spellings",
    [
        "Hassan Gouled|Xasan Guuleed|حسن جوليد",
        "Ali Sabieh|Ali-Sabieh|Cali Sabiix|علي صبيح",
        "Mohamed|Maxamed|محمد|مُحَمَّد|Mohammet",
        "Abdourahman|Cabdiraxmaan|عبد الرحمن|Abdul Rahman",
        # These are not in the gazetteer.
        "Djawad|Jawaad|جواد",
        "Chafik|Shafiiq|شفيق",
        "Abdoulhamid|Cabdixamiid|عبدالحميد",
        "Ikram|Ikraan|إكرام",
    ],
)
@pytest.mark.parametrize("code", [None, "so", "fr", "ar"])
def test_spellings_share_a_key(spellings, code):
    assert len({compute_name_key(spelling, code) for spelling in spellings.split("|")}) == 1


def test_names_with_the_same_consonants_stay_apart():
    names = ["Xasan", "Xuseen", "Maxamed", "Maxamuud", "Axmed", "Amiin", "Aamina", "Saalim", "Salma"]
    assert len(set(map(compute_name_key, names))) == len(names)


def test_afar_letters_are_read_by_language():
    assert compute_name_key("Canfare", "aa") == compute_name_key("Hanfaré", "fr")
    assert compute_name_key("Canfare", "aa") != compute_name_key("Canfare", "so")


@pytest.mark.parametrize("word", ["", "1977", "😀"])
def test_text_without_letters_has_no_key(word):
    assert compute_name_key(word) == ""


@pytest.mark.parametrize(
    ("word", "code", "expected"),
    [
        ("guuleed", "so", True),
        ("sanaag", "so", True),
        ("magaalada", "so", False),
        ("علي", "ar", True),
        ("على", "ar", False),
        ("الذين", "ar", False),
        ("كتاب", "ar", False),
    ],
)
def test_known_names(word, code, expected):
    assert is_known_name(word, code) is expected

import pytest

from languages import Token, get_language

french = get_language("fr")


def test_accents_ligatures_and_elision():
    assert french.normalize_text("L’École d'œuvre") == [Token("ecole", 2, 7), Token("oeuvre", 10, 15)]
    words = [token.text for token in french.normalize_text("lorsqu'il vient aujourd’hui")]
    assert words == ["lorsque", "il", "vient", "aujourd'hui"]


def test_written_tokens_keep_the_elided_word():
    assert [token.text for token in french.tokenize_text("L’été")] == ["l'", "été"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("21", "vingt et un"),
        ("71", "soixante et onze"),
        ("80", "quatre vingts"),
        ("91", "quatre vingt onze"),
        ("200", "deux cents"),
        ("200 000", "deux cent mille"),
        ("1977", "mille neuf cent soixante dix sept"),
        ("1er, 1re, 5e, 9ème, 21e", "premier première cinquième neuvième vingt et unième"),
        ("01/05/2000", "premier mai deux mille"),
        ("21h05", "vingt et une heures cinq"),
        ("3,5 %", "trois virgule cinq pour cent"),
        ("1 €", "un euro"),
        ("$2 millions", "deux millions de dollars"),
        ("77 80 05 12", "soixante dix sept quatre vingts zéro cinq douze"),
        ("XIXe, Louis XIV", "dix neuvième louis quatorze"),
        ("M. et Mme Ali, 5 m.", "monsieur et madame ali cinq mètres"),
    ],
)
def test_expansion(text, expected):
    assert " ".join(token.text for token in french.expand_text(text)) == expected


def test_year_is_also_read_in_hundreds():
    readings = [" ".join(token.text for token in tokens) for tokens in french.list_readings("1902")]
    assert readings == ["mille neuf cent deux", "dix neuf cent deux"]


@pytest.mark.parametrize(
    "forms",
    [
        "chanter chanté chantées chantaient chantèrent chantees",
        "national nationale nationaux",
        "premier première premières",
        "publier publié publiée",
        "école l'école Ecoles",
    ],
)
def test_inflected_forms_share_a_stem(forms):
    assert len(set(map(french.stem_word, forms.split()))) == 1


@pytest.mark.parametrize(
    ("word", "expected"),
    [("chanson", "ʃ ɑ̃ s ɔ̃"), ("oiseaux", "w a z o"), ("nation", "n a s j ɔ̃"), ("guerre", "g ɛ ʁ")],
)
def test_phones(word, expected):
    assert french.phonetize_word(word) == tuple(expected.split())

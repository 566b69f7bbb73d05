import pytest

from languages import Token, get_language
from languages.somali.alphabet import PHONE_INVENTORY

somali = get_language("so")


def normalize_line(text):
    return " ".join(token.text for token in somali.normalize_text(text))


@pytest.mark.parametrize(
    "variants",
    [
        "hadii|haddii",
        "dhaw|dhow",
        "weyn|wayn",
        "jibuuti|jabuuti|jibbuuti|Jabbuuti",
        "su'aal|su’aal|su`aal|suʼaal|suaal",
        "ka dib|kadib|kaddib|ka-dib",
        "wax barasho|waxbarasho",
        "kamidtahay|ka mid tahay",
        "dawladdooda|dowladooda",
    ],
)
def test_variants_share_one_form(variants):
    assert len({normalize_line(variant) for variant in variants.split("|")}) == 1


@pytest.mark.parametrize(
    "words",
    [
        "bad|baad",
        "carab|carrab",
        "qaaday|qaadday",
        "dilay|dillay",
        "ba'an|baan",
        "lo'|lo",
        "ey|ay",
        "murtida|martida",
        "aniguna|annaguna",
        "dal ka|dalka",
        "wax ay|waxay",
    ],
)
def test_words_that_differ_in_meaning_stay_apart(words):
    assert len({normalize_line(word) for word in words.split("|")}) == 2


def test_mapped_tokens_keep_their_offsets():
    assert somali.normalize_text("Hadii, wax  barasho 12") == [
        Token("haddii", 0, 5),
        Token("waxbarasho", 7, 19),
        *(Token(word, 20, 22) for word in ("laba", "iyo", "toban")),
    ]


def test_final_glottal_stop_is_told_from_a_quotation_mark():
    assert [token.text for token in somali.tokenize_text("‘Lo’ iyo geel’ da'da")] == [
        "lo'",
        "iyo",
        "geel",
        "da'da",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0", "eber"),
        ("11", "kow iyo toban"),
        ("105", "boqol iyo shan"),
        ("2,500", "laba kun iyo shan boqol"),
        ("1.500", "kun iyo shan boqol"),
        ("1.000.000", "hal milyan"),
        ("1977-kii", "kun sagaal boqol iyo toddoba iyo toddobaatankii"),
        ("2005 tii", "laba kun iyo shantii"),
        ("1980-meeyadii", "kun sagaal boqol iyo siddeetameeyadii"),
        ("4aad 10-aad 2aadkii", "afraad tobnaad labaadkii"),
        ("3 ka mid ah", "saddex ka mid ah"),
        ("02/06/2000", "laba juun laba kun"),
        ("2000-06-02", "laba juun laba kun"),
        ("8:30 am", "siddeed iyo soddon daqiiqo subaxnimo"),
        ("$5 milyan", "shan milyan oo doolar"),
        ("1 FDJ", "hal faran"),
        ("3.5%", "boqolkiiba saddex dhibic shan"),
        ("boqolkiiba 40%", "boqolkiiba afartan"),
        ("20km", "labaatan kiiloomitir"),
        ("77 10 20 34", "toddoba toddoba kow eber laba eber saddex afar"),
        ("Dr. C/laahi iwm", "doktoor cabdullaahi iyo wixii la mid ah"),
    ],
)
def test_expansion(text, expected):
    assert " ".join(token.text for token in somali.expand_text(text)) == expected


@pytest.mark.parametrize(
    "spoken",
    [
        "kun sagaal boqol iyo toddoba iyo toddobaatankii",
        "kun sagaal boqol toddobaatan iyo toddobadii",
        "kun iyo sagaal boqol iyo todobaatan iyo todoba",
    ],
)
def test_year_matches_each_spoken_reading_by_stem(spoken):
    readings = [[somali.stem_word(token.text) for token in tokens] for tokens in somali.list_readings("1977")]
    assert [somali.stem_word(token.text) for token in somali.normalize_text(spoken)] in readings


@pytest.mark.parametrize(
    "roots", ["bir-lab", "gal-ab", "dhag-ax", "a-baar", "a-dhi", "soom-aa-li", "is-baan"]
)
def test_roots_take_cvc_first(roots):
    assert somali.extract_roots(roots.replace("-", "")) == tuple(roots.split("-"))


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("dhagax", "ɖ a g a ħ"),
        ("Shaah", "ʃ aː h"),
        ("su’aal", "s u ʔ aː l"),
        ("machad", "m a ʕ h a d"),
        ("chad", "tʃ a d"),
    ],
)
def test_phones(word, expected):
    assert somali.phonetize_word(word) == tuple(expected.split())


def test_there_are_36_phones():
    assert len(set(PHONE_INVENTORY)) == 36


@pytest.mark.parametrize(
    "forms",
    [
        "magaalo magaalada magaaladii magaalooyinka magaaladeenna",
        "bil bisha bishan bilood bilaha",
        "guri guriga gurigayga gurigooda guryaha",
        "nin ninka ninkaas niman nimankii",
        "gacan gacanta gacmaha",
        "gabadh gabadha gabar gabdhaha",
        "aabbe aabbaha aabbihiis",
        "dhul dhulka dhulal",
        "nabi nabiga nebiyada",
        "cun cunay cuntay cunnay cunayaa cunaysaa cuneen",
        "dil dilay dishay",
        "yidhi tidhi yiri yiraahdaan",
    ],
)
def test_inflected_forms_share_a_stem(forms):
    assert len(set(map(somali.stem_word, forms.split()))) == 1


def test_unrelated_words_have_different_stems():
    words = ["bad", "baad", "badan", "nabad", "nabi", "wadan", "wado", "caan", "caano", "shir", "shirkad"]
    assert len(set(map(somali.stem_word, words))) == len(words)

import pytest

from languages import get_language

arabic = get_language("ar")


def normalize_line(text):
    return " ".join(token.text for token in arabic.normalize_text(text))


@pytest.mark.parametrize(
    "variants",
    [
        "أحمد|احمد|إحمد|ٱحمد",
        "مسؤول|مسئول",
        "شيء|شئ",
        "مدرسة|مدرسه",
        "مستشفى|مستشفي|مستشفی",
        "مُحَمَّدٌ|محمد|محـــمد|ﻣﺤﻤﺪ",
        "١٩٧٧|۱۹۷۷|1977|1977م|ألف وتسعمئة وسبعة وسبعون",
        "300|ثلاث مائة|ثلاثمئة",
        "عبد الله|عبدالله",
    ],
)
def test_variants_share_one_form(variants):
    assert len({normalize_line(variant) for variant in variants.split("|")}) == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("12", "اثنا عشر"),
        ("2024", "ألفان وأربعة وعشرون"),
        ("٣٥٠٠", "ثلاثة آلاف وخمسمائة"),
        ("200,000", "مائتا ألف"),
        ("25٪", "خمسة وعشرون في المائة"),
        ("2٫5", "اثنان فاصلة خمسة"),
        ("10:30", "العاشرة والنصف"),
        ("د. علي", "الدكتور علي"),
    ],
)
def test_expansion(text, expected):
    assert " ".join(token.text for token in arabic.expand_text(text)) == expected


def test_readings_cover_case_and_gender():
    readings = {" ".join(token.text for token in tokens) for tokens in arabic.list_readings("23")}
    assert readings == set(
        map(normalize_line, ["ثلاثة وعشرون", "ثلاثة وعشرين", "ثلاث وعشرون", "ثلاث وعشرين"])
    )


@pytest.mark.parametrize(
    ("stem", "forms"),
    [
        ("كتاب", "كتاب الكتاب والكتاب بالكتاب للكتاب كتابه وبكتابها"),
        ("وزير", "وزير الوزير ووزير"),
        ("معلم", "معلمة المعلمون والمعلمات"),
        ("جيبوتي", "جيبوتي وجيبوتي بجيبوتي"),
    ],
)
def test_stems_lose_clitics_but_no_radical(stem, forms):
    assert set(map(arabic.stem_word, forms.split())) == {stem}


@pytest.mark.parametrize(
    ("root", "forms"),
    [
        ("كتب", "كتاب مكتبة كاتب وسيكتبون مكتوب"),
        ("قول", "قال يقول قيل قائل أقوال"),
        ("بيع", "باع يبيع بائع"),
        ("رمي", "رمى يرمي"),
        ("دعو", "دعا يدعو دعاء"),
        ("وصل", "يصل اتصال وصول"),
        ("مدد", "مدّ يمد امتداد"),
        ("سأل", "سؤال يسأل مسؤول"),
        ("ضرب", "اضطراب"),
        ("ترجم", "ترجمة مترجم"),
    ],
)
def test_roots_as_written_and_normalized(root, forms):
    for form in forms.split():
        assert arabic.extract_roots(form) == arabic.extract_roots(arabic.normalize_word(form)) == (root,), (
            form
        )


@pytest.mark.parametrize(
    ("word", "expected"), [("كِتَابٌ", "k i t aː b u n"), ("الشَّمْس", "ʔ a ʃ ʃ a m s"), ("سوق", "s uː q")]
)
def test_phones(word, expected):
    assert arabic.phonetize_word(word) == tuple(expected.split())

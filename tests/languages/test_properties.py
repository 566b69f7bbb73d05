"""Invariants that hold for every language and any input."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from languages import get_language
from languages.names import compute_name_key, is_known_name

FRAGMENTS = (  # noqa: SIM905
    "ka dib kadib kamidtahay hadii wax barasho Jibuuti lo' su’aal dh aa l' qu' jusqu' d’ œ É M. XIV Dr mmé "
    "i.w.m C/ عبد الله مئة ئو يء ة ى آ ّ َ ـ ﷺ ﻻ ١٩ ۷ 1 0 19 1977 000 -kii aad er h km $ € % + : / . , - ' ’ "
    "² ½ ㎡ 1️⃣ 😀 中 İ ß ς \u0301 \u200d \u00ad \u00a0 \n"
).split(" ")
texts = st.lists(st.sampled_from([*FRAGMENTS, *" " * 25]) | st.text(max_size=3), max_size=14).map("".join)
quick = settings(max_examples=80, derandomize=True, deadline=None, database=None)
for_each_language = pytest.mark.parametrize("code", ["so", "aa", "ar", "fr", "mdw"])


def normalize_line(code, text):
    return [token.text for token in get_language(code).normalize_text(text)]


@for_each_language
@quick
@given(text=texts)
def test_normalization_is_idempotent(code, text):
    words = normalize_line(code, text)
    assert normalize_line(code, " ".join(words)) == words
    assert [get_language(code).normalize_word(word) for word in words] == words


@for_each_language
@quick
@given(text=texts)
def test_offsets_are_ordered_and_inside_the_input(code, text):
    language = get_language(code)
    for tokens in (language.tokenize_text(text), language.expand_text(text), *language.list_readings(text)):
        assert all(0 <= token.start < token.end <= len(text) for token in tokens)
        assert all(token.text.split() == [token.text] for token in tokens)
        assert [token.start for token in tokens] == sorted(token.start for token in tokens)


@pytest.mark.parametrize("code", ["so", "aa", "fr", "mdw"])
@quick
@given(word=texts | st.text("abdhkseiou'"))
def test_roots_concatenate_back_to_any_string(code, word):
    roots = get_language(code).extract_roots(word)
    assert "".join(roots) == word
    assert all(roots)


@for_each_language
@quick
@given(text=texts)
def test_word_functions_accept_any_string(code, text):
    language = get_language(code)
    assert all(language.stem_word(word) for word in normalize_line(code, text))
    assert isinstance(language.stem_word(text), str)
    assert all(language.phonetize_word(text) + language.extract_roots(text))
    assert isinstance(compute_name_key(text, code), str)
    assert isinstance(is_known_name(text, code), bool)


@for_each_language
def test_decomposed_text_normalizes_like_composed_text(code):
    text = "Été à Tadjourah, أحمد مؤمن, Soomaalí"
    assert normalize_line(code, unicodedata.normalize("NFD", text)) == normalize_line(code, text)


@for_each_language
@pytest.mark.parametrize("unit", ["9", "a", "1,", "1 ", "ka ", "a'", "l'", "\u0301", "ال", "+1", "a."])
def test_long_repetitive_input_is_processed(code, unit):
    language = get_language(code)
    text = "a" + unit * 5000
    tokens = language.normalize_text(text)
    assert language.tokenize_text(text)[-1].end >= len(text) - 2
    assert language.stem_word(tokens[-1].text)

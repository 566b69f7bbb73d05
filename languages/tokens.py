"""Split Unicode text into lower-cased words that keep their character offsets."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

WordMapper = Callable[[str], tuple[str, ...]]

APOSTROPHES = "'’‘ʼʻʾʿ`´′＇ꞌ"
# Soft hyphen, zero-width joiners, direction marks and the byte order mark: invisible inside a word.
_FORMAT_CHARACTERS = "\u00ad\u200c\u200d\u200e\u200f\u2060\ufeff"
_VARIATION_SELECTORS = "".join(map(chr, range(0xFE00, 0xFE10))) + "\u20e3"
_TATWEEL = "\u0640"
# Han and Hiragana are written without spaces, so each character is a word, as in Unicode Standard Annex 29.
_UNSPACED = "\u3041-\u3096\u3400-\u4dbf\u4e00-\u9fff"
_FOLDING = {
    **str.maketrans(dict.fromkeys(APOSTROPHES + "Ꞌ", "'")),
    **str.maketrans("", "", _FORMAT_CHARACTERS + _VARIATION_SELECTORS + _TATWEEL),
    **str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹", "0123456789" * 2),
}


class Token(NamedTuple):
    """A word and the half-open range of input characters that it came from."""

    text: str
    start: int
    end: int


class Tokenizer:
    """Finds words: letters, digits and combining marks, with apostrophes between them.

    `final_apostrophe` and `elision` are zero-width patterns, tested just before an apostrophe. Where
    either matches, the apostrophe ends the word instead of being a quotation mark; `elision` applies
    even when a letter follows.
    """

    def __init__(self, final_apostrophe: str = "(?!)", elision: str = "(?!)") -> None:
        letter = f"[^\\W_{APOSTROPHES}{_UNSPACED}]"
        apostrophe = f"[{APOSTROPHES}]"
        # The lookahead spares ASCII punctuation a scan of the several hundred ranges of marks.
        mark = f"(?=[^\\x00-\\xac])[{_build_mark_ranges()}{_FORMAT_CHARACTERS}]"
        self._pattern = re.compile(
            f"{letter}++(?:{mark}{letter}*+|(?={apostrophe})(?!(?i:{elision})).{letter}++)*+"
            f"(?:(?={apostrophe})(?i:{final_apostrophe}|{elision}).)?|[{_UNSPACED}]"
        )

    def find_tokens(self, text: str, start: int, end: int, map_word: WordMapper) -> list[Token]:
        """Return what `map_word` makes of each written word of `text[start:end]`, with its offsets."""
        # tuple.__new__ skips the Python-level constructor, which would double the cost of this loop.
        create = tuple.__new__
        return [
            create(Token, (word, match.start(), match.end()))
            for match in self._pattern.finditer(text, start, end)
            for word in map_word(match[0])
        ]

    def fold_word(self, word: str) -> tuple[str, ...]:
        """Return the folded form of a written word. A ligature such as U+FDFA gives several words."""
        if word.isascii() and word.isalnum():
            return (word.lower(),)
        folded = fold_text(word)
        return (word,) if folded == word else tuple(self._pattern.findall(folded))


def fold_text(text: str) -> str:
    """Return `text` in lower-case NFKC with one apostrophe form and no invisible characters."""
    if text.isascii():
        return text.lower().replace("`", "'")
    lowered = unicodedata.normalize("NFKC", text.translate(_FOLDING)).lower()
    return unicodedata.normalize("NFKC", lowered.translate(_FOLDING))


def strip_accents(word: str) -> str:
    """Return `word` without the combining accents of the Latin, Greek and Cyrillic scripts."""
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word)))


@cache
def _build_mark_ranges() -> str:
    """Return the body of a character class for Unicode category M, which `re` has no name for."""
    marks = (chr(code) for code in range(0x300, 0x1F000) if unicodedata.category(chr(code))[0] == "M")
    return "".join(marks)

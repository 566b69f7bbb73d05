"""Split a dialogue into turns, speaker labels, words, and the tokens inside each word."""

import re
import unicodedata
from collections import Counter
from enum import IntEnum
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from languages.arabic.letters import remove_diacritics
from languages.arabic.segmentation.options import CACHE_SIZE
from languages.tokens import fold_text

_ARABIC_LETTERS = "\u0621-\u063f\u0641-\u064a\u066e-\u06d3\u0750-\u077f\ufb50-\ufd3d\ufe80-\ufefc"
# Diacritics, tatweel and invisible formatting characters stay with the token before them.
_MARKS = (
    "\u0300-\u036f\u0610-\u061a\u061c\u0640\u064b-\u065f\u0670\u06d6-\u06ed"
    "\u200b-\u200f\u202a-\u202e\u2066-\u2069\ufe00-\ufe0f\ufeff"
)
_MARK = re.compile(f"[{_MARKS}]")
_TOKEN = re.compile(
    f"[{_MARKS}]*+(?:([{_ARABIC_LETTERS}][{_ARABIC_LETTERS}{_MARKS}]*)|(\\d+(?:[.,:/٫٬]\\d+)*)"
    f"|([^\\W\\d_{_ARABIC_LETTERS}](?:['’-]?[^\\W_{_ARABIC_LETTERS}]|[{_MARKS}])*)|(\\.+|.))[{_MARKS}]*"
)
_MAX_CACHED_LENGTH = 24
_ALIFS = str.maketrans("أإآ", "ااا")
_WORD = re.compile(r"\S+")
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_LABEL = re.compile(
    r"\s*+(?:[(\[<](?P<enclosed>[^()\[\]<>]{1,40})[)\]>](?P<separator>\s?[-–—:])?"
    r"|(?P<name>[^\s:]{1,30}(?: [^\s:]{1,30}){0,3}) ?:)(?=\s|\Z)"
)
_ROLE = re.compile(
    "[a-z].*|.\\d*|(?:ال)?(?:مستخدم|مستعمل|نظام|زبون|حريف|عميل|موظف|نزيل|سائح|مسافر|مذيع|ضيف|متصل|متحدث|محاور"
    "|مقدم|راوي|سائل|مجيب|وكيل|مرشد|بائع)ة?(?: .*)?"
)


class TokenKind(IntEnum):
    ARABIC = 1
    DIGITS = 2
    FOREIGN = 3
    PUNCTUATION = 4


class Token(NamedTuple):
    """A run of one script in a word. `spelling` has no diacritics, and `key` no hamza on alif either."""

    text: str
    kind: TokenKind
    spelling: str
    key: str


class WrittenTurn(NamedTuple):
    words: list[str]
    offsets: list[int]
    speaker: str | None = None
    label_length: int = 0


def split_turns(text: str) -> list[WrittenTurn]:
    """Return one turn per line of `text`, empty lines included, so that turn indexes are line indexes."""
    lines = [match for match in _LINE.finditer(text) if match[0]]
    labels = [_LABEL.match(line[1]) for line in lines]
    names = [(label["enclosed"] or label["name"]).strip() if label else None for label in labels]
    name_counts = Counter(filter(None, names))
    is_all_labeled = 1 < name_counts.total() == sum(bool(line[1].strip()) for line in lines)
    turns = []
    for line, label, name in zip(lines, labels, names, strict=True):
        words = list(_WORD.finditer(text, *line.span(1)))
        turn = WrittenTurn([word[0] for word in words], [word.start() for word in words])
        # A colon also introduces reported speech, so a name needs further evidence.
        if label and name and (is_all_labeled or name_counts[name] > 1 or _is_marked_label(label, name)):
            turn = turn._replace(speaker=name, label_length=len(label[0].split()))
        turns.append(turn)
    return turns


def _is_marked_label(label: re.Match[str], name: str) -> bool:
    return bool(label["separator"] or _ROLE.fullmatch(_fold_spelling(name)))


def tokenize_word(word: str) -> tuple[Token, ...]:
    """Return the tokens of a space-separated `word`. Their texts concatenate to it."""
    return _find_tokens(word) if len(word) <= _MAX_CACHED_LENGTH else _find_tokens.__wrapped__(word)


@lru_cache(CACHE_SIZE)
def _find_tokens(word: str) -> tuple[Token, ...]:
    tokens = []
    end = 0
    while match := _TOKEN.match(word, end):
        end = match.end()
        spelling = _fold_spelling(match[0])
        tokens.append(Token(match[0], TokenKind(match.lastindex or 0), spelling, fold_alifs(spelling)))
    return tuple(tokens) or (Token(word, TokenKind.PUNCTUATION, "", ""),)


def fold_alifs(spelling: str) -> str:
    return spelling.translate(_ALIFS)


def compute_key(text: str) -> str:
    """Return the form under which `text` is looked up."""
    return fold_alifs(_fold_spelling(text))


def slice_text(text: str, key_lengths: list[int]) -> list[str]:
    """Cut `text` into pieces whose keys have `key_lengths`. A diacritic stays with its letter."""
    offsets = list(accumulate(key_lengths, initial=0))
    if not text.isalpha() or len(text) != offsets[-1]:
        letter_offsets = [index for index, letter in enumerate(text) for _ in _fold_spelling(letter)]
        letter_offsets.append(len(text))
        inner_offsets = (letter_offsets[min(offset, len(letter_offsets) - 1)] for offset in offsets[1:-1])
        offsets = [0, *inner_offsets, len(text)]
    return [text[start:end] for start, end in pairwise(offsets)]


def get_punctuation_tag(token: Token) -> str:
    is_symbol = token.key[:1] in ("%", "٪") or unicodedata.category(token.key[:1] or ".")[0] == "S"
    return "SYM" if is_symbol else "PUNCT"


def _fold_spelling(text: str) -> str:
    return _MARK.sub("", remove_diacritics(fold_text(text)))

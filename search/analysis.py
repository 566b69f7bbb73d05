"""Turns text into the terms of each level. Documents and queries go through the same functions."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter

from languages import Language, Token, get_language
from languages.names import compute_name_key, is_known_name
from languages.tokens import strip_accents
from languages.word_cache import cache_by_word
from search.schema import Level

PLACEHOLDER = "_"  # Holds the position of a word that has no term at a level. No tokenizer emits it.
MAX_TERM_LENGTH = 60  # Lucene's tokenizers split a term of more than 255 characters.
CONSONANTAL_ROOT_LANGUAGES = ("ar",)


@dataclass(frozen=True, slots=True)
class AnalyzedText:
    written_tokens: list[Token]
    normalized_tokens: list[Token]
    terms: dict[Level, list[str]]


def analyze_text(text: str, language: Language) -> AnalyzedText:
    written_tokens, normalized_tokens = language.tokenize_text(text), language.normalize_text(text)
    written, normalized = _list_terms(written_tokens), _list_terms(normalized_tokens)
    names = list(map(_get_name_function(language), written))
    if not text.islower():
        for index, token in enumerate(written_tokens):
            if text[token.start].isupper():
                names[index] = build_name_term(written[index], language, language.code)
    if language.code in CONSONANTAL_ROOT_LANGUAGES:
        roots = ["".join(language.extract_roots(word)) or PLACEHOLDER for word in normalized]
    else:
        roots = [PLACEHOLDER] * len(normalized)
    terms = {
        Level.WRITTEN: written,
        Level.NORMALIZED: normalized,
        Level.NAME: names,
        Level.STEM: stem_words(normalized, language),
        Level.ROOT: roots,
    }
    return AnalyzedText(written_tokens, normalized_tokens, terms)


def stem_words(words: list[str], language: Language) -> list[str]:
    """Prefix each stem with the language code, which keeps languages apart within one field."""
    return list(map(_get_stem_function(language), words))


def detect_metadata_language(text: str, recording_language: str) -> Language:
    """Return the language of a catalog value, which is often not the language of the speech."""
    if is_arabic_script(text):
        return get_language("ar")
    language = get_language(recording_language)
    # The Somali and Afar alphabets, which have root rules, have no accents.
    return get_language("fr") if language.root_rule and strip_accents(text) != text else language


def is_arabic_script(text: str) -> bool:
    return not text.isascii() and any(unicodedata.bidirectional(character) == "AL" for character in text)


def build_name_term(word: str, language: Language, spelling_language_code: str | None) -> str:
    """Return the term that `word` has as a name in a text in `language`."""
    key = compute_name_key(word, spelling_language_code).replace(" ", "") if not word.isdigit() else ""
    return f"{language.code}:{key}" if key else PLACEHOLDER


def _list_terms(tokens: list[Token]) -> list[str]:
    terms = list(map(itemgetter(0), tokens))
    is_too_long = max(map(len, terms), default=0) > MAX_TERM_LENGTH
    return [term[:MAX_TERM_LENGTH] for term in terms] if is_too_long else terms


@lru_cache(32)
def _get_stem_function(language: Language) -> Callable[[str], str]:
    return cache_by_word(lambda word: f"{language.code}:{language.stem_word(word)}")


@lru_cache(32)
def _get_name_function(language: Language) -> Callable[[str], str]:
    """A name key is too coarse for ordinary words, so only known names and capitalized words get one."""
    code = language.code
    return cache_by_word(
        lambda word: build_name_term(word, language, code) if is_known_name(word, code) else PLACEHOLDER
    )

"""Resolves the language names and codes that catalogs use."""

import re
from functools import cache, lru_cache

from babel import Locale
from babel.core import get_global

from ingest.description.folding import fold_label
from languages import get_language

NAME_LOCALES = ("so", "aa", "ar", "fr", "en")
OTHER_NAMES = {"af soomaali": "so", "somalien": "so", "qafar af": "aa", "qafaraf": "aa", "العفرية": "aa"}
CODE_PATTERN = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{2,8})*")


@lru_cache(1000)
def find_language_code(text: str) -> str | None:
    """Return the canonical code for "so", "som", "so-DJ", "Somali" or "الصومالية"; None for other text."""
    if match := CODE_PATTERN.fullmatch(text.strip().lower()):
        return get_language(get_global("language_aliases").get(match[1], match[1])).code
    return _load_codes_by_name().get(_fold_name(text))


def is_registered_code(text: str) -> bool:
    """Tell a code such as "fr" or "eng" from another short word, by the languages that CLDR names."""
    return bool(CODE_PATTERN.fullmatch(text.lower())) and find_language_code(text) in Locale("en").languages


def find_named_language(text: str) -> str | None:
    """Like `find_language_code`, for text that may be no language at all, such as part of a header."""
    is_unknown_code = CODE_PATTERN.fullmatch(text.lower()) and not is_registered_code(text)
    return None if is_unknown_code else find_language_code(text)


def _fold_name(name: str) -> str:
    """Arabic names a language with or without the article and the feminine ending."""
    return re.sub("^ال|ه$", "", fold_label(name))


@cache
def _load_codes_by_name() -> dict[str, str]:
    pairs = [(name, code) for locale in NAME_LOCALES for code, name in Locale(locale).languages.items()]
    return {_fold_name(name): code.partition("_")[0] for name, code in [*pairs, *OTHER_NAMES.items()]}

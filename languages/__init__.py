"""Text analysis shared by the decoder, the index and the query parser."""

from languages.errors import LanguageError
from languages.language import Language
from languages.registry import (
    get_analysis_version,
    get_language,
    list_languages,
    resolve_language_code,
    set_spelling_directory,
)
from languages.tokens import Token

__all__ = [
    "Language",
    "LanguageError",
    "Token",
    "get_analysis_version",
    "get_language",
    "list_languages",
    "resolve_language_code",
    "set_spelling_directory",
]

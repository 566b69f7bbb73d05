"""The analysis steps of a language, with generic Unicode behavior as the default."""

from functools import cached_property, lru_cache
from pathlib import Path

from languages.roots import RootRule
from languages.tokens import WORD_CACHE_SIZE, Token, Tokenizer


class Language:
    """A language with no package of its own. Packages subclass it and override the `_compute` methods."""

    name = ""
    root_rule: RootRule | None = None

    def __init__(self, code: str, spelling_path: Path | None = None) -> None:
        self.code = code
        self.name = self.name or code
        self.normalize_word = lru_cache(WORD_CACHE_SIZE)(self._compute_normal_form)
        self.stem_word = lru_cache(WORD_CACHE_SIZE)(self._compute_stem)
        self.extract_roots = lru_cache(WORD_CACHE_SIZE)(self._compute_roots)
        self.phonetize_word = lru_cache(WORD_CACHE_SIZE)(self._compute_phones)

    def tokenize_text(self, text: str) -> list[Token]:
        return self._tokenizer.find_tokens(text, 0, len(text))

    def expand_text(self, text: str) -> list[Token]:
        return self.tokenize_text(text)

    def normalize_text(self, text: str) -> list[Token]:
        return self.expand_text(text)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer()

    def _compute_normal_form(self, word: str) -> str:
        return word

    def _compute_stem(self, word: str) -> str:
        return word

    def _compute_roots(self, word: str) -> tuple[str, ...]:
        if self.root_rule:
            return self.root_rule.split_roots(word)
        return (word,) if word else ()

    def _compute_phones(self, word: str) -> tuple[str, ...]:
        return tuple(self.root_rule.split_phones(word) if self.root_rule else word)

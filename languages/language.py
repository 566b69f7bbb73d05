"""The analysis steps of a language, with generic Unicode behavior as the default."""

from functools import cached_property
from pathlib import Path

from languages.expansion import Expander
from languages.number_grammar import NumberGrammar
from languages.roots import LATIN_RULE, RootRule
from languages.spelling import SpellingRow, SpellingRules, SpellingTable, read_spelling_rows
from languages.tokens import Token, Tokenizer, WordMapper, fold_text, strip_accents
from languages.word_cache import cache_by_word


class Language:
    """A language with no package of its own.

    A package subclasses it, sets the class attributes and overrides the `_compute` methods. Callers use
    their cached forms: `normalize_word`, `stem_word`, `extract_roots` and `phonetize_word`.
    """

    name = ""
    root_rule: RootRule | None = None
    ignores_accents = False
    # Zero-width patterns; see Tokenizer.
    final_apostrophe_pattern = "(?!)"
    elision_pattern = "(?!)"
    # One per way of reading numbers aloud, the default first. With none, digits stay digits.
    number_grammars: tuple[NumberGrammar, ...] = ()
    spelling_rules = SpellingRules()
    shipped_spelling_path: Path | None = None

    def __init__(self, code: str, spelling_path: Path | None = None) -> None:
        self.code = code
        self.name = self.name or code
        self.spelling_path = spelling_path or self.shipped_spelling_path
        self.normalize_word = cache_by_word(self._compute_normal_form)
        self.stem_word = cache_by_word(self._compute_stem)
        self.extract_roots = cache_by_word(self._compute_roots)
        self.phonetize_word = cache_by_word(self._compute_phones)
        self._map_folded = cache_by_word(lambda written: self._tokenizer.fold_word(written))
        self._map_expanded = cache_by_word(self._compute_expanded_words)
        self._map_normalized = cache_by_word(self._compute_normalized_words)

    def tokenize_text(self, text: str) -> list[Token]:
        """Return the lower-cased words of `text` as written, with one apostrophe form."""
        return self._tokenizer.find_tokens(text, 0, len(text), self._map_folded)

    def expand_text(self, text: str) -> list[Token]:
        """Like `tokenize_text`, with numbers and abbreviations as words that share their source's offsets."""
        return self._find_spoken_tokens(text, self._map_expanded, 0)

    def normalize_text(self, text: str) -> list[Token]:
        """Like `expand_text`, with each word and compound in its canonical spelling."""
        return self._spelling.join_compounds(self._find_spoken_tokens(text, self._map_normalized, 0))

    def list_readings(self, text: str) -> list[list[Token]]:
        """Return `normalize_text(text)`, then the same for each other way of saying its numbers."""
        readings: list[list[Token]] = []
        for grammar_index in range(max(1, len(self.number_grammars))):
            tokens = self._find_spoken_tokens(text, self._map_normalized, grammar_index)
            tokens = self._spelling.join_compounds(tokens)
            if tokens not in readings:
                readings.append(tokens)
        return readings

    def read_spelling_rows(self) -> list[SpellingRow]:
        """Return the rows of the spelling table in use: the archive's own, else the shipped one."""
        return read_spelling_rows(self.spelling_path, self.normalize_letters) if self.spelling_path else []

    def is_name(self, word: str) -> bool:
        """Return whether normalized `word` is known to this language as a proper name."""
        return False

    def normalize_letters(self, word: str) -> str:
        """Return folded `word` with the character-level rules applied, before any spelling table."""
        if word.isascii():
            return word
        word = fold_text(word.casefold())
        return strip_accents(word) if self.ignores_accents else word

    def _compute_normal_form(self, word: str) -> str:
        return self._spelling.get_canonical_form(self.normalize_letters(fold_text(word)))

    def _compute_stem(self, word: str) -> str:
        return strip_accents(self.normalize_word(word))

    def _compute_roots(self, word: str) -> tuple[str, ...]:
        return (self.root_rule or LATIN_RULE).split_roots(word)

    def _compute_phones(self, word: str) -> tuple[str, ...]:
        return tuple(filter(str.isalpha, strip_accents(fold_text(word))))

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(self.final_apostrophe_pattern, self.elision_pattern)

    @cached_property
    def _spelling(self) -> SpellingTable:
        return SpellingTable(self.read_spelling_rows(), self.spelling_rules)

    @cached_property
    def _expanders(self) -> list[Expander]:
        return [Expander(grammar) for grammar in self.number_grammars]

    def _find_spoken_tokens(self, text: str, map_word: WordMapper, grammar_index: int) -> list[Token]:
        tokens: list[Token] = []
        position = 0
        if self._expanders:
            for spoken, start, end in self._expanders[grammar_index].find_expansions(text):
                tokens += self._tokenizer.find_tokens(text, position, start, map_word)
                tokens += [
                    Token(word, start, end) for word in " ".join(map(map_word, spoken.split())).split()
                ]
                position = end
        return tokens + self._tokenizer.find_tokens(text, position, len(text), map_word)

    def _compute_expanded_words(self, written: str) -> str:
        folded = self._tokenizer.fold_word(written)
        if not self.number_grammars:
            return folded
        if spoken := self.number_grammars[0].spell_word(written):
            return spoken
        if folded == written.lower():
            return folded
        # Folding can produce digits (from superscripts and fractions) and abbreviations.
        return " ".join(token.text for token in self.expand_text(folded))

    def _compute_normalized_words(self, written: str) -> str:
        spoken = self._compute_expanded_words(written)
        if spoken == written:
            spoken = self.normalize_word(written)
            if spoken == written:
                return " ".join(self._spelling.split_compound(written))
        # One step can enable another, as when a normal form is an abbreviation. Repeating until nothing
        # changes makes normalization idempotent.
        if spoken.isalpha():
            return self._map_normalized(spoken)
        return " ".join(token.text for token in self._find_spoken_tokens(spoken, self._map_normalized, 0))

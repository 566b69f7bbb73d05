"""The analysis steps of Arabic."""

import re
from pathlib import Path

from languages.arabic.letters import is_arabic_word, normalize_letters, phonetize_word, unify_hamza
from languages.arabic.morphology import analyze_word
from languages.arabic.numbers import NUMBER_GRAMMARS
from languages.language import Language
from languages.tokens import fold_text, strip_accents
from languages.word_cache import cache_by_word

# "Hundred" has two spellings, alone and in compounds: مئة and مائة.
_HUNDRED = re.compile(r"\A([وفبل]?(?:ال|ل)?(?:ثلاث|اربع|خمس|ست|سبع|ثمان|تسع)?م)ي(?=(?:ه|تان|تين)\Z)")
_analyze_word = cache_by_word(analyze_word)


class Arabic(Language):
    name = "Arabic"
    number_grammars = NUMBER_GRAMMARS
    shipped_spelling_path = Path(__file__).with_name("spelling.tsv")

    def is_name(self, word: str) -> bool:
        """Arabic has no capitals, so any longer word with no root counts as a name."""
        return len(word) > 3 and is_arabic_word(word) and not _analyze_word(unify_hamza(word)).root

    def normalize_letters(self, word: str) -> str:
        word = normalize_letters(word)
        return _HUNDRED.sub(r"\1اي", word) if "مي" in word else word

    def _compute_stem(self, word: str) -> str:
        word = self.normalize_word(word)
        if not is_arabic_word(word):
            return strip_accents(word)
        start, end, _ = _analyze_word(unify_hamza(word))
        return word[start:end]

    def _compute_roots(self, word: str) -> tuple[str, ...]:
        """Return the one consonantal root. For a word with none, return its stem."""
        folded = fold_text(word)
        root = (
            (_analyze_word(unify_hamza(folded)).root or self.stem_word(word))
            if is_arabic_word(folded)
            else word
        )
        return (root,) if root else ()

    def _compute_phones(self, word: str) -> tuple[str, ...]:
        return phonetize_word(fold_text(word)) or super()._compute_phones(word)


LANGUAGE_CLASS = Arabic

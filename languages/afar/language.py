"""The analysis steps of Afar."""

from languages.afar.alphabet import ROOT_RULE, phonetize_word
from languages.afar.stemmer import stem_word
from languages.language import Language
from languages.spelling import SpellingRules
from languages.substitutions import Substitutions
from languages.tokens import fold_text, strip_accents


class Afar(Language):
    name = "Afar"
    root_rule = ROOT_RULE
    ignores_accents = True
    # Gemination is contrastive, so a learned table merges such a pair only on evidence from contexts.
    spelling_rules = SpellingRules(loose_key_substitutions=Substitutions((r"([^aeiou])(?=\1)", "")))

    def _compute_stem(self, word: str) -> str:
        return stem_word(self.normalize_word(word))

    def _compute_phones(self, word: str) -> tuple[str, ...]:
        return phonetize_word(strip_accents(fold_text(word)))


LANGUAGE_CLASS = Afar

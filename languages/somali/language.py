"""The analysis steps of Somali."""

from functools import cached_property
from pathlib import Path

from languages.language import Language
from languages.somali.alphabet import ROOT_RULE, phonetize_word
from languages.somali.numbers import NUMBER_GRAMMARS
from languages.somali.stemmer import stem_word
from languages.somali.variation import SPELLING_RULES
from languages.tables import read_word_list
from languages.tokens import fold_text, strip_accents


class Somali(Language):
    name = "Somali"
    root_rule = ROOT_RULE
    # Only dictionaries and grammars mark tone.
    ignores_accents = True
    # The words that end in a glottal stop. After any other word an apostrophe is a closing quotation mark.
    final_apostrophe_pattern = r"(?<=\b(?:ba|bi|bu|ci|da|di|go|gu|hu|la|le|lo|ri))|(?<=mabda)|(?<=dabargo)"
    number_grammars = NUMBER_GRAMMARS
    spelling_rules = SPELLING_RULES
    shipped_spelling_path = Path(__file__).with_name("spelling.tsv")

    def is_name(self, word: str) -> bool:
        return word in self._names

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(read_word_list(__file__, "names.txt"))

    def _compute_stem(self, word: str) -> str:
        return stem_word(self.normalize_word(word))

    def _compute_phones(self, word: str) -> tuple[str, ...]:
        return phonetize_word(strip_accents(fold_text(word)))


LANGUAGE_CLASS = Somali

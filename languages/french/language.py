"""The analysis steps of French."""

import re
import threading

import Stemmer

from languages.french.numbers import NUMBER_GRAMMARS
from languages.french.phonetizer import phonetize_word
from languages.language import Language
from languages.tokens import fold_text, strip_accents

_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae"})
_ELIDED_CLITICS = re.compile(r"\A(?:(?:[cdjlmnst]|qu|(?:jus|lors|puis|quoi)qu(?='.))')+")
# Snowball's suffixes have accents, which normalization has removed.
_ACCENTED_ENDINGS = {"ee": "ée", "erent": "èrent", "iere": "ière", "ite": "ité", "ierement": "ièrement"}
_UNACCENTED_ENDING = re.compile(rf"(?<=..)(?<!diff)(?<!coh)(?:{'|'.join(_ACCENTED_ENDINGS)})(?=s?\Z)")
_stemmer = Stemmer.Stemmer("french", 0)
# PyStemmer's objects are not thread-safe.
_stemmer_lock = threading.Lock()


class French(Language):
    name = "French"
    ignores_accents = True
    elision_pattern = r"(?<=\b[cdjlmnst])|(?<=\bqu)|(?<=\bjusqu)|(?<=\b(?:lors|puis|quoi)qu)"
    number_grammars = NUMBER_GRAMMARS

    def normalize_letters(self, word: str) -> str:
        """Also drop an elided clitic (l', qu'), and restore the e of an elided conjunction (lorsqu')."""
        word = super().normalize_letters(word).translate(_LIGATURES)
        if "'" not in word:
            return word
        word = _ELIDED_CLITICS.sub("", word)
        return f"{word[:-1]}e" if word.endswith("qu'") else word

    def _compute_stem(self, word: str) -> str:
        word = _UNACCENTED_ENDING.sub(lambda match: _ACCENTED_ENDINGS[match[0]], self.normalize_word(word))
        with _stemmer_lock:
            stem = strip_accents(_stemmer.stemWord(word))
        # Without accents, publié looks like publie, which loses its i, while publier keeps it.
        return stem[:-1] if len(stem) > 4 and stem[-1] in "iy" else stem

    def _compute_roots(self, word: str) -> tuple[str, ...]:
        return (word,) if word.endswith("'") else super()._compute_roots(word)

    def _compute_phones(self, word: str) -> tuple[str, ...]:
        return phonetize_word(fold_text(word))


LANGUAGE_CLASS = French

"""Spells written words as the labels of an acoustic model, which may be another language's."""

import re
import unicodedata
from bisect import bisect_right
from itertools import groupby

from asr.alphabet import Alphabet
from asr.training.somali_labels import IPA_LETTERS
from languages import Language

# Transcribers put what is not spoken in square brackets: [laughter].
ANNOTATION = re.compile(r"\[[^\[\]]{0,200}\]")
# For a language without a phonetizer: the Somali letters nearest to these letters' usual sounds.
GENERIC_LETTERS = str.maketrans(
    dict(zip("cxɛεəøæɔωɨıʉŋɲɓɗƙɣʃʒßłđ", "kkeeeeaooiiunnbdkgssslj", strict=True)) | {"'": ""}
)


class Speller:
    def __init__(self, language: Language, alphabet: Alphabet, is_native: bool) -> None:
        """`is_native` tells whether `alphabet` is that of `language`; otherwise it is the Somali one."""
        self._language = language
        self._alphabet = alphabet
        self._is_native = is_native

    def spell_words(self, text: str) -> list[list[int]]:
        """Return the labels of each whitespace-separated word as it is spoken. Punctuation has none."""
        starts = [match.start() for match in re.finditer(r"\S+", text)]
        labels: list[list[int]] = [[] for _ in starts]
        tokens = self._language.expand_text(ANNOTATION.sub(lambda match: " " * len(match[0]), text))
        for (start, end), group in groupby(tokens, lambda token: (token.start, token.end)):
            # An expansion such as a date covers several written words, which share its spoken words.
            spoken_words = [token.text for token in group]
            first, last = bisect_right(starts, start) - 1, bisect_right(starts, end - 1)
            for index, word in enumerate(spoken_words):
                labels[first + index * (last - first) // len(spoken_words)] += self._spell_word(word)
        return labels

    def _spell_word(self, word: str) -> tuple[int, ...]:
        if self._is_native:
            return self._alphabet.encode_word(word)
        if type(self._language) is Language:
            spelling = unicodedata.normalize("NFD", word).replace("ch", "j").translate(GENERIC_LETTERS)
            return self._alphabet.encode_word(spelling)
        phones = self._language.phonetize_word(word)
        # The middle dot keeps s + h from being read as a digraph. A diacritic or length mark is dropped.
        letters = (IPA_LETTERS.get(phone) or IPA_LETTERS.get(phone[:1], "") for phone in phones)
        return self._alphabet.encode_word("·".join(letters))


def is_latin_text(text: str) -> bool:
    letters = [character for character in text if character.isalpha()]
    return 2 * sum(unicodedata.name(letter, "").startswith("LATIN") for letter in letters) >= len(letters)

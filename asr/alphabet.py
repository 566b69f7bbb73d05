"""The mapping between written words and a CTC model's labels."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

BLANK = 0
SEPARATOR = 1
FIRST_LETTER = 2


@dataclass(frozen=True)
class Alphabet:
    """Label 0 is the CTC blank, label 1 the word separator, and label 2 + i is `letters[i]`."""

    letters: tuple[str, ...]
    # Pairs of a foreign spelling and the letter that it is pronounced as, such as ("p", "b").
    aliases: tuple[tuple[str, str], ...] = ()

    @property
    def label_count(self) -> int:
        return FIRST_LETTER + len(self.letters)

    def encode_word(self, word: str) -> tuple[int, ...]:
        """Return the labels of `word`. Repeated letters are collapsed and unknown characters dropped."""
        spellings = self._pattern.findall(unicodedata.normalize("NFD", word.lower()))
        return tuple(label for label, _ in groupby(self._labels[spelling] for spelling in spellings))

    def encode_text(self, text: str) -> tuple[int, ...]:
        """Return the labels of space-separated words, with a separator between each two."""
        spellings = filter(None, map(self.encode_word, text.split()))
        return tuple(label for spelling in spellings for label in (SEPARATOR, *spelling))[1:]

    def get_letter(self, label: int) -> str:
        """Return the spelling of `label`: empty for the blank and a space for the separator."""
        return ("", " ", *self.letters)[label]

    @cached_property
    def _labels(self) -> dict[str, int]:
        labels = {letter: FIRST_LETTER + index for index, letter in enumerate(self.letters)}
        labels.update({spelling: labels[letter] for spelling, letter in self.aliases})
        return {unicodedata.normalize("NFD", spelling): label for spelling, label in labels.items()}

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(map(re.escape, sorted(self._labels, key=len, reverse=True))))

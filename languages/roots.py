"""Cut words into the CVC, CV, VC and V roots of Nimaan et al. (2006), section 4.2."""

import re
from dataclasses import dataclass
from functools import cached_property

# Somali and Afar both have five vowels, and double the letter for a long one.
VOWEL_PHONES = {**{vowel: vowel for vowel in "aeiou"}, **{vowel * 2: f"{vowel}ː" for vowel in "aeiou"}}
# A glide before another consonant belongs to the vowel (qayb), except before the article -ga (shayga).
_FIRST_SYLLABLE = re.compile("[^aeiou]*[aeiou]+(?:[yw](?=[^aeioug]))?(?:[dsk]h|[^aeiou])")


@dataclass(frozen=True)
class RootRule:
    """An alphabet, as the spellings of its phones. Each pattern is valid in Python and in Java."""

    consonants: tuple[str, ...]
    vowels: tuple[str, ...]

    @cached_property
    def letters(self) -> str:
        return "".join(sorted(set("".join(self.consonants + self.vowels))))

    @cached_property
    def root_pattern(self) -> str:
        """A pattern whose successive matches are the roots of a lower-case word.

        The paper takes every CVC first, then CV, then VC and V from what is left. One pass gives the same
        cut if VC leaves its consonant to a following vowel. A consonant with no vowel is its own root.
        """
        consonant, vowel = _build_alternation(self.consonants), _build_alternation(self.vowels)
        return f"{consonant}(?:{vowel}{consonant}?)?|{vowel}(?:{consonant}(?!{vowel}))?"

    def split_roots(self, word: str) -> tuple[str, ...]:
        """Return the roots of `word`. Each run of characters outside the alphabet is one root."""
        return tuple(self._root_regex.findall(word))

    def split_phones(self, word: str) -> list[str]:
        """Return the spellings of the phones of lower-case `word`, skipping other characters."""
        return self._phone_regex.findall(word)

    @cached_property
    def _root_regex(self) -> re.Pattern[str]:
        return re.compile(f"{self.root_pattern}|[^{self.letters}]+", re.IGNORECASE | re.ASCII)

    @cached_property
    def _phone_regex(self) -> re.Pattern[str]:
        return re.compile(_build_alternation(self.consonants + self.vowels))


def _build_alternation(spellings: tuple[str, ...]) -> str:
    # The group is atomic so that backtracking never splits a digraph or a long vowel.
    digraphs = [spelling for spelling in spellings if len(spelling) > 1]
    single_letters = "".join(spelling for spelling in spellings if len(spelling) == 1)
    return f"(?>{'|'.join([*digraphs, f'[{single_letters}]'])})"


# For languages with no rule of their own: it cuts Latin-script words into syllable-sized pieces.
LATIN_RULE = RootRule(
    consonants=("ch", "gn", "ph", "qu", "sh", "th", *"bcdfghjklmnpqrstvwxzçñŋɓɗƙ"),
    vowels=("eau", "ai", "au", "ei", "eu", "oi", "ou", *VOWEL_PHONES, *"yàáâäæèéêëìíîïòóôöœùúûüɛɔ"),
)


def find_first_syllable_end(word: str) -> int:
    """Return the index after the consonant that closes the first syllable, or the length of `word`."""
    match = _FIRST_SYLLABLE.match(word)
    return match.end() if match else len(word)

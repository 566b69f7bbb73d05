"""A light stemmer for Afar: it removes postpositions, plurals and the endings of suffixing verbs."""

# ruff: noqa: SIM905

import re

from languages.roots import find_first_syllable_end

# Writers often leave gemination unmarked.
_GEMINATE = re.compile(r"([b-df-hj-np-tv-z])(?=\1)")
_SUFFIX = re.compile(
    r"""(?<=[^aeiou])(?:
        [aeiou]{1,2}[hky]? | [aeiou][lt]    # a final vowel, or a postposition with its linking vowel
      | [aeiou]m | [aeo]{1,2}n              # the nominalizer; plural subjects
      | [tnw]                               # person, singulative or plural, after a consonant
      | (?<=([^aeiou]))(?:aa|ee|ii|oo|uu)\1 # reduplicated plural: baaxo, baaxooxa
    )\Z""",
    re.VERBOSE,
)
# Words that end like a suffix but have none, and forms too short for the rule.
_LISTED_STEMS = {
    **{word: word for word in "sanat doolat malaak qaran salaam saytun qafar barak".split()},
    **dict.fromkeys(("leeh", "leek", "leel", "leet"), "lee"),
}


def stem_word(word: str) -> str:
    """Return the stem of a normalized `word`. It keeps at least the first syllable."""
    stem = _GEMINATE.sub("", word)
    min_length = find_first_syllable_end(stem)
    while stem not in _LISTED_STEMS and (suffix := _SUFFIX.search(stem, max(min_length, len(stem) - 3))):
        stem = stem[: suffix.start()]
    return _LISTED_STEMS.get(stem, stem)

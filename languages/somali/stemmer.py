"""Reduce a Somali word to a stem that its inflected forms share.

Suffixes stack (plural, possessive, article, conjunction), and each is a vowel with at most one consonant,
so the stemmer removes one such piece at a time. It stops at the first syllable, or at a listed stem.
"""

import re
from functools import cache

from languages.roots import find_first_syllable_end
from languages.substitutions import Substitutions
from languages.tables import read_word_list, read_word_rows

_CONSONANT = "[^aeiou]"

_SPELLING_FOLDS = Substitutions(
    (rf"(?<=[aeiouwy])(dh|{_CONSONANT})(?=\1(?!\Z))", ""),
    ("e(?=y)(?<![aeiou]e)|o(?=w)(?<![aeiou]o)", "a"),
)
# The verbal noun of a middle verb (barashada), whose sh is not the l + t of bisha.
_VERBAL_NOUN_SUFFIX = re.compile(rf"(?<={_CONSONANT})ash(?:o|ad.*|ooyin.*)\Z")
_SUFFIX = re.compile(
    rf"""(?:
        (?<={_CONSONANT}) (?:
            aa?|ee?|ii?|oo?|u               # article, case, tense and mood vowels
          | [ai]d|aad|ig|aag|[aiu]h         # the consonant of a determiner, after a vowel
          | aas|iis|eed|ood|een|iin|aa?n    # demonstratives, possessives, plurals, verb endings
          | aa?y|eey|ii?y|ooy|in|is|[ai]t   # progressive, causative and middle verb stems
          | [ty]                            # article, person or plural, after a consonant
        )
      | (?<=[bdfjlmnrsh])k | (?<=[^aeiouyw])n | (?<=[xcqh'yw])d | (?<=[yw])g | (?<=[ae]y)[sn]
      | (?<=y)(?:aal|ag)                    # the plural -yaal and the possessive -ayag
      | (?<=[aeiou]{{2}}([bdfglmrs]))a\1 | (?<=[aeiou]([bdfls]))a\2   # reduplicated plural: dhulal
    )\Z""",
    re.VERBOSE,
)
# "Each", "and" and "but" attach after a determiner; elsewhere these letters belong to the stem.
_CLITIC = re.compile(r"(?:(?<=[kgtdh][aiu])|(?<=[kgtdh]ii)|(?<=(?:iis|eed|ood)[aiu]))(?:ba|na|se)\Z")
# What the final vowel of a listed stem becomes before a determiner or plural: nabi, nabiga, nabiyo.
_BOUND_ENDINGS = {"i": ("ig", "id", "iy"), "e": ("ah", "ih", "uh"), "o": ("ad", "ah", "ih", "uh", "ooy")}
_STEM_FOLDS = Substitutions(
    # Dialects differ in dh and r (gabadh, gabar), kh and q, and the short vowels of longer stems.
    ("(?<=[aeioub])dh", "r"),
    ("kh", "q"),
    # The vowel of a suffix spreads back across a pharyngeal: subax, subixii.
    (rf"(?<=a{_CONSONANT})[iu](?=[xc]\Z)", "a"),
    (rf"(?<![aeiou])e(?={_CONSONANT}+[aeiou])|(?<=[aeiou]{_CONSONANT})e(?!e)", "a"),
)
# A repeated short vowel drops before a suffix: gacan, gacmo; qarax, qarxay.
_VOWEL_DELETION = Substitutions((rf"\A({_CONSONANT}*([aeiou]){_CONSONANT}h?)\2(?={_CONSONANT}\Z)", r"\1"))


def stem_word(word: str) -> str:
    """Return the stem of a normalized `word`."""
    return _VOWEL_DELETION.rewrite_text(
        _STEM_FOLDS.rewrite_text(_strip_suffixes(_SPELLING_FOLDS.rewrite_text(word)))
    )


def _strip_suffixes(stem: str) -> str:
    listed_stems = _load_listed_stems()
    if stem in listed_stems:
        return listed_stems[stem]
    min_length = find_first_syllable_end(stem)
    if suffix := _VERBAL_NOUN_SUFFIX.search(stem, min_length) or _CLITIC.search(stem, min_length + 2):
        stem = stem[: suffix.start()]
    while stem not in listed_stems:
        # Stem-final m is written n unless a vowel follows: nin, niman.
        if stem.endswith("m") and (stem[-2:-1] in "aeiou" or stem[:-1] + "n" in listed_stems):
            stem = stem[:-1] + "n"
        elif stem.endswith("sh") and stem[-3:-2] in "aeiouwy":  # l + t gives sh: bil, bisha.
            stem = stem[:-2] + "l"
        elif suffix := _SUFFIX.search(stem, max(min_length, len(stem) - 3)):
            stem = stem[: suffix.start()]
        else:
            return stem
    return listed_stems[stem]


@cache
def _load_listed_stems() -> dict[str, str]:
    stems = {word: word for word in map(_SPELLING_FOLDS.rewrite_text, read_word_list(__file__, "stems.txt"))}
    stems.update({_VOWEL_DELETION.rewrite_text(stem): stem for stem in stems})
    for row in read_word_rows(__file__, "irregular.txt"):
        stems.update(
            dict.fromkeys(map(_SPELLING_FOLDS.rewrite_text, row), _SPELLING_FOLDS.rewrite_text(row[0]))
        )
    for form, stem in list(stems.items()):
        for ending in _BOUND_ENDINGS.get(form[-1], ()):
            stems.setdefault(form[:-1] + ending, stem)
    return stems

"""Rewrite a name from the Somali, Afar, French, English or Arabic orthography into common sounds.

The result uses b t k g f s c (for ʃ) h m n l r, the glides w y, the vowels a e i o u, and ' for a glottal or
pharyngeal stop. Sounds that the orthographies confuse are merged: Somali writes d for Arabic ط (Faadumo,
Fatouma), and Arabic writes ج for both g and j (Guuleed, Jaamac).
"""

import re

from languages.arabic.letters import is_arabic_word, normalize_letters, remove_diacritics
from languages.substitutions import Substitutions
from languages.tokens import strip_accents

_FOREIGN_SPELLING = re.compile(r"[^a-z']|ou|ph|ck|ch|[pv]|c[lrt]|(?<!i)ine\Z|c[ei]n\Z|ce\Z|[^aeiou]y\Z")
_SOMALI_SPELLING = re.compile(r"aa|ii|uu|ee|oo|dh|\Ax|x[mb]|\Acab")

_SOMALI_LETTERS = str.maketrans({"c": "'", "x": "H"})
_AFAR_LETTERS = str.maketrans({"c": "H", "q": "'", "x": "d"})
_FRENCH_RULES = Substitutions(
    ("t?s?ch", "sh"),
    ("c(?=[eiy])", "s"),
    ("qu(?=[ei])|c", "k"),
    ("x", "ks"),
    ("ou(?=[aei])", "w"),
)
_LATIN_DIGRAPHS = {"sh": "c", "kh": "k", "gh": "g", "dh": "t", "th": "s", "ph": "f", "dj": "g"}
_LATIN_DIGRAPH = re.compile("|".join(_LATIN_DIGRAPHS))
_LATIN_LETTERS = str.maketrans("dpvzqjH", "tbfskgh")
# French ends a name with a mute e to make its n heard: Amine, Ousmane.
_MUTE_E = re.compile(r"(?<=[^aeiou][ai]n)e\Z|(?<=oun|ein)e\Z")
_DOUBLED_LETTER = re.compile(r"(.)(?=\1)")

_ARABIC_RULES = Substitutions(
    # The article is silent or separate in the other orthographies.
    (r"\Aال(?=...)|(?<=\Aعبد)ال|(?<=..)ال(?=دين)", ""),
    ("لل", "ل"),
)
_ARABIC_LETTERS = str.maketrans(
    "بپتطدضذظثسصزجغگحهخقكشچفڤمنلرعءاوي",
    "bbttttttssssggghhkkkccffmnlr''awy",
)


def transliterate_name(word: str, language_code: str | None) -> str:
    """Return the sounds of folded `word`. `language_code` decides a doubtful c, q or x."""
    if is_arabic_word(word):
        return normalize_letters(_ARABIC_RULES.rewrite_text(remove_diacritics(word))).translate(
            _ARABIC_LETTERS
        )
    is_foreign = _FOREIGN_SPELLING.search(word) is not None
    word = strip_accents(word.replace("ç", "s"))
    if is_foreign or (language_code in ("fr", "en") and not _SOMALI_SPELLING.search(word)):
        word = _FRENCH_RULES.rewrite_text(_MUTE_E.sub("", word))
    else:
        if language_code not in ("so", "aa") and not _SOMALI_SPELLING.search(word):
            word = _MUTE_E.sub("", word)
        word = word.translate(_AFAR_LETTERS if language_code == "aa" else _SOMALI_LETTERS)
    word = _LATIN_DIGRAPH.sub(lambda match: _LATIN_DIGRAPHS[match[0]], word)
    return _DOUBLED_LETTER.sub("", word.translate(_LATIN_LETTERS))

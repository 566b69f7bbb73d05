"""Arabic letter normalization and phones."""

# ruff: noqa: SIM905

import re

from languages.substitutions import Substitutions

_DIACRITICS = [*range(0x610, 0x61B), *range(0x64B, 0x660), 0x670, *range(0x6D6, 0x6EE)]
# Persian and Urdu keyboards have their own code points for kaf, yeh and heh.
_LETTER_FORMS = str.maketrans("کیېےہھٱ", "كيييهها")
_UNVOWELED = {**dict.fromkeys(_DIACRITICS), **_LETTER_FORMS}
_HAMZA_SEATS = Substitutions(
    # Writers disagree on the seat before و (مسؤول, مسئول) and after a final ي (شيء, شئ).
    ("[ئء](?=و)", "ؤ"),
    (r"(?<=[يىئ])ء+\Z", ""),
)
_NORMAL_LETTERS = str.maketrans("أإآؤئةى", "اااويهي")
_FOLDED_CHARACTER = re.compile(f"[ء{''.join(map(chr, _UNVOWELED | _NORMAL_LETTERS))}]")
_ONE_HAMZA = {**_UNVOWELED, **str.maketrans("إؤئء", "أأأأ"), ord("آ"): "أا"}

_PHONES = {
    **dict(zip("بتثجحخدذرزسشصضطظعغ", "b t θ dʒ ħ χ d ð r z s ʃ sˤ dˤ tˤ ðˤ ʕ ɣ".split(), strict=True)),
    **dict(zip("فقكلمنهويةپڤگچ", "f q k l m n h w j t p v g tʃ".split(), strict=True)),
    **dict.fromkeys("ءأإؤئ", "ʔ"),
    **{"\u064e": "a", "\u064f": "u", "\u0650": "i", "A": "aː", "U": "uː", "I": "iː"},
}
_PRONUNCIATION = Substitutions(
    # Unicode orders a vowel before the shadda; the doubled consonant is spoken first.
    ("(.)([\u064b-\u0650]?)\u0651", r"\1\1\2"),
    # The article assimilates to a sun letter.
    ("\\Aال([تثدذرزسشصضطظلن])\\1?", "أ\u064e\\1\\1"),
    ("\\Aال", "أ\u064eل"),
    ("\\Aا", "أ"),
    ("\u064b[اى]?|[اى]\u064b", "\u064eن"),
    ("\u064c", "\u064fن"),
    ("\u064d", "\u0650ن"),
    ("\u064e?ة\\Z", "\u064e"),
    ("وا\\Z", "و"),
    ("آ", "أA"),
    ("\u064e?[اى\u0670]+", "A"),
    # After a consonant, and with no vowel of their own, و and ي are long vowels.
    ("(?<=[^A\u064e\u064f\u0650\u0652])\u064f?و(?![Aو\u064e-\u0650])", "U"),
    ("(?<=[^AU\u064e\u064f\u0650\u0652])\u0650?ي(?![AUي\u064e-\u0650])", "I"),
)


def is_arabic_word(word: str) -> bool:
    return "\u0621" <= word[:1] <= "\u06d3"


def remove_diacritics(word: str) -> str:
    return word.translate(_UNVOWELED)


def normalize_letters(word: str) -> str:
    """Remove diacritics, and fold hamza seats, tāʾ marbūṭa and alif maqṣūra to plain letters."""
    if not _FOLDED_CHARACTER.search(word):
        return word
    return _HAMZA_SEATS.rewrite_text(remove_diacritics(word)).translate(_NORMAL_LETTERS)


def unify_hamza(word: str) -> str:
    """Remove diacritics and write every hamza as أ, keeping the distinctions that reveal a root."""
    return word.translate(_ONE_HAMZA)


def phonetize_word(word: str) -> tuple[str, ...]:
    """Return IPA phones. Short vowels and gemination appear only where `word` has diacritics."""
    return tuple(filter(None, map(_PHONES.get, _PRONUNCIATION.rewrite_text(word.translate(_LETTER_FORMS)))))

"""The concordance table that spells other languages' speech in Somali letters."""

import re
import unicodedata

from asr.alphabet import Alphabet
from asr.training.synthesis import transcribe_ipa

SOMALI_ALPHABET = Alphabet(
    letters=(*"'btjx", "kh", *"drs", "sh", "dh", *"cgfqklmnwhy", *"aeiou"),
    aliases=(("p", "b"), ("v", "f"), ("z", "s")),
)


def _invert_table(table: dict[str, str]) -> dict[str, str]:
    return {symbol: letters for letters, symbols in table.items() for symbol in symbols.split()}


# Each sound maps to the Somali letter that can be pronounced most like it: [v] is a b between vowels.
# Diacritics are dropped first. espeak-ng leaves a few of its ASCII names (S, Z, N, A) in its IPA.
IPA_LETTERS = _invert_table({
    "a": "a ɑ ɐ ʌ æ ə ɜ A", "e": "e ɛ ø œ", "i": "i ɪ ɨ ɯ y", "o": "o ɔ ɒ ɵ", "u": "u ʊ ʉ",
    "b": "b p β v ɓ", "t": "t θ ʈ", "d": "d ð", "dh": "ɖ ɗ ɽ r.", "k": "k c", "g": "ɡ g ɣ ɟ", "q": "q",
    "'": "ʔ", "f": "f", "s": "s z ts dz", "sh": "ʃ ʒ ɕ ʑ ʂ ʐ ç S Z",
    "j": "dʒ tʃ dʑ tɕ dZ tS", "kh": "x χ", "x": "ħ", "c": "ʕ", "h": "h ɦ",
    "m": "m", "n": "n ŋ ɳ N", "ny": "ɲ", "r": "r ɾ ɹ ʁ ɻ", "l": "l ɫ ɭ ʎ ɬ", "w": "w ʋ", "y": "j ʝ",
})  # fmt: skip
# In Indic languages, the palatal stops of espeak-ng are affricates.
INDIC_VOICES = ("hi", "pa", "or", "as", "ta")
INDIC_LETTERS = _invert_table({"j": "c ɟ"})

# Languages whose spelling is phonemic and that espeak-ng lacks or misreads.
# Letters that are not listed stand for themselves.
ORTHOGRAPHIES = {
    "kab": _invert_table({
        "c": "ɛ ε", "x": "ḥ", "kh": "x", "q": "ɣ γ", "sh": "c j", "j": "č ǧ", "dh": "ḍ",
        "s": "tt z ẓ", "": "-",
    }),
    "mt": _invert_table({
        "x": "ħ", "": "għ h - '", "'": "q", "sh": "x", "j": "ċ ġ", "y": "j", "s": "ż z", "i": "ie", "k": "c",
    }),
    "lg": _invert_table({"j": "c ky gy", "n": "ŋ ng'", "": "'"}),
    "rw": _invert_table({"j": "c", "sh": "sh shy j", "ky": "cy", "gy": "jy", "": "'"}),
}  # fmt: skip


def spell_in_somali(sentence: str, language_code: str) -> str | None:
    """Return how `sentence` sounds in Somali letters, or None if its pronunciation is unknown."""
    voice_name = language_code.partition("-")[0]
    if voice_name in ORTHOGRAPHIES:
        text = unicodedata.normalize("NFC", sentence.lower().replace("’", "'"))
        return (
            None
            if re.search(r"\d", text)
            else _replace_symbols(text, {"v": "b"} | ORTHOGRAPHIES[voice_name], True)
        )
    ipa = transcribe_ipa(sentence, voice_name)
    if "(" in ipa:  # espeak-ng switched to another language for a word that it cannot read.
        return None
    # Somali writes the second part of a diphthong as a glide.
    ipa = re.sub(r"(?<=[aɑʌɐæeɛoɔə])[iɪɨ]", "j", ipa)
    ipa = re.sub(r"(?<=[aɑʌɐæeɛoɔə])[uʊ]", "w", ipa)
    table = IPA_LETTERS | INDIC_LETTERS if voice_name in INDIC_VOICES else IPA_LETTERS
    return _replace_symbols(ipa.replace("\u0361", ""), table, False)


def _replace_symbols(text: str, table: dict[str, str], keep_unlisted: bool) -> str:
    pattern = "|".join(map(re.escape, sorted(table, key=len, reverse=True)))
    symbols = re.findall(rf"{pattern}|\s|" + (r"\w" if keep_unlisted else "(?!)"), text)
    # The middle dot keeps s + h from being read as the digraph; Alphabet.encode_word drops it.
    words = "·".join(table.get(symbol, symbol) for symbol in symbols).split()
    # Somali does not write a glottal stop at the start of a word.
    return " ".join(word.lstrip("·'") for word in words)

"""Approximate French phones from spelling rules alone: no lexicon, liaison or verb endings in -ent."""

from languages.substitutions import Substitutions

_VOWEL = "[aeiouyàâéèêëîïôùûüœAEIOUɛøəɑɔ]"
_NASAL_END = f"(?![nm]|{_VOWEL})"
_COMMON_WORDS = {
    "est": "ɛ",
    "et": "e",
    "es": "ɛ",
    "eu": "y",
    "femme": "fam",
    "monsieur": "məsjø",
    "ville": "vil",
    "mille": "mil",
}
# A rule writes a capital or an IPA letter where later rules must leave its result alone.
_RULES = Substitutions(
    ("qu|q|ch(?=[rl])|ck", "k"),
    ("s?ch|sh", "ʃ"),
    ("ph", "f"),
    ("gn", "ɲ"),
    ("s?c(?=[eiyéèê])|ç", "S"),
    ("c", "k"),
    ("ge(?=[aoâ])|g(?=[eiyéèê])|j", "ʒ"),
    ("gu(?=[eiyéèê])", "g"),
    ("(?<![sx])t(?=ion|iel)", "S"),
    (f"(?<={_VOWEL})s(?={_VOWEL})", "z"),
    ("h", ""),
    (r"(?<=\A[^aeiou])es\Z|(?<=...)er\Z|ez\Z|ée?s?\Z|é|æ", "E"),
    (r"ets?\Z|[èêë]", "ɛ"),
    (r"(?<=\A.)e\Z", "ə"),
    (r"(?<=..)(?:[dtp]s?|[sxz])\Z", ""),
    ("x", "ks"),
    (r"ail(?:l|\Z)", "AJ"),
    (r"eil(?:l|\Z)", "ɛJ"),
    (r"(?<=u)il(?:l|\Z)", "J"),
    ("ill", "IJ"),
    ("e?au|ô", "O"),
    (f"oin{_NASAL_END}", "w1"),
    ("oy", "wAJ"),
    ("o[iî]", "wA"),
    ("o[uùû]", "U"),
    ("œu?|oeu|e[uû]", "ø"),
    (r"ien\Z", "J1"),
    (f"(?:[ae]?i|y)[nm]{_NASAL_END}", "1"),
    (f"[ae][nm]{_NASAL_END}", "2"),
    (f"o[nm]{_NASAL_END}", "3"),
    (f"u[nm]{_NASAL_END}", "4"),
    ("ay", "ɛJ"),
    (r"[ae][iî]|e(?=[^aeiou]\Z|[bcdfgklmnprstS](?![rl])[b-df-hj-np-tv-zS]|rr|ll)", "ɛ"),
    (r"e\Z", ""),
    ("e", "ə"),
    (f"[iyï](?={_VOWEL}|[1-4])", "J"),
    (f"U(?={_VOWEL})", "w"),
    ("u(?=i)", "ɥ"),
    (r"([^aeiou])(?=\1)|s(?=S)", ""),
)
_PHONES = {
    **{letter: letter for letter in "abdfgiklmnopstvwzʃʒɲɛøəɥ"},
    **dict(zip("AEIOUJSàâîïyuùûür", "aeioujsaaiiiyyyyʁ", strict=True)),
    **dict(zip("1234", ("ɛ̃", "ɑ̃", "ɔ̃", "œ̃"), strict=True)),
}


def phonetize_word(word: str) -> tuple[str, ...]:
    """Return the IPA phones of a lower-case `word` that keeps its accents."""
    if word in _COMMON_WORDS:
        return tuple(_COMMON_WORDS[word])
    letters = "".join(filter(str.isalpha, word))
    return tuple(filter(None, map(_PHONES.get, _RULES.rewrite_text(letters))))

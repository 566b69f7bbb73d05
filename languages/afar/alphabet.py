"""The Afar alphabet and its phones, in IPA. Its c, q and x are not those of Somali."""

from languages.roots import VOWEL_PHONES, RootRule

CONSONANT_PHONES = {**{letter: letter for letter in "btskdrfglmnwh"}, "c": "ħ", "q": "ʕ", "x": "ɖ", "y": "j"}
LOAN_PHONES = {"sh": "ʃ", "kh": "χ", "j": "dʒ", "p": "p", "v": "v", "z": "z"}
ROOT_RULE = RootRule((*CONSONANT_PHONES, *LOAN_PHONES), tuple(VOWEL_PHONES))
_PHONES = CONSONANT_PHONES | LOAN_PHONES | VOWEL_PHONES


def phonetize_word(word: str) -> tuple[str, ...]:
    """Return the phones of a lower-case `word`. A geminate is its consonant twice."""
    return tuple(map(_PHONES.__getitem__, ROOT_RULE.split_phones(word)))

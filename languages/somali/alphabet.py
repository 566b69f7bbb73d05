"""The Somali alphabet and its 36 phones, in IPA."""

from languages.roots import VOWEL_PHONES, RootRule

CONSONANT_PHONES = {
    **{letter: letter for letter in "btdrsgfqklmnwh"},
    **{"'": "ʔ", "j": "dʒ", "x": "ħ", "kh": "χ", "sh": "ʃ", "dh": "ɖ", "c": "ʕ", "y": "j"},
}
# The paper counts 36 phones and lists 32. The other four are taken to be those of loanwords.
LOAN_PHONES = {"p": "p", "v": "v", "z": "z"}
INITIAL_CH_PHONE = "tʃ"
ROOT_RULE = RootRule((*CONSONANT_PHONES, *LOAN_PHONES), tuple(VOWEL_PHONES))
_PHONES = CONSONANT_PHONES | LOAN_PHONES | VOWEL_PHONES
PHONE_INVENTORY = (*_PHONES.values(), INITIAL_CH_PHONE)


def phonetize_word(word: str) -> tuple[str, ...]:
    """Return the phones of a lower-case `word`. A geminate is its consonant twice."""
    # No native word starts with two consonants; elsewhere "ch" is c + h, as in "machad".
    if word.startswith("ch"):
        return (INITIAL_CH_PHONE, *map(_PHONES.__getitem__, ROOT_RULE.split_phones(word[2:])))
    return tuple(map(_PHONES.__getitem__, ROOT_RULE.split_phones(word.replace("ddh", "dhdh"))))

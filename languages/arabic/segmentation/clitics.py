"""The pre-base/stem/post-base pattern of an Arabic word."""

# ruff: noqa: SIM905

import re
from itertools import product
from typing import NamedTuple

from languages.arabic.segmentation.tokenization import compute_key, slice_text

PRONOUNS = tuple("ه ها هم هما هن ك كم كما كن ي ني نا".split())
CONJUNCTIONS = ("و", "ف")
# ع is the dialects' form of على.
PREPOSITIONS = ("ب", "ل", "ك", "ع")
_INTERROGATIVE, _FUTURE = "ا", "س"
_PROCLITICS = {
    "".join(slots): tuple(filter(None, slots))
    for slots in (
        *product(("", *CONJUNCTIONS), ("", *PREPOSITIONS, _FUTURE)),
        *product((_INTERROGATIVE,), ("", _FUTURE)),
    )
}
# The dialects attach an indirect object to the verb, and write the pronoun ه as و.
_ENCLITICS = {
    "": (),
    **{pronoun: (pronoun,) for pronoun in PRONOUNS},
    **{f"ل{pronoun}": ("ل", pronoun) for pronoun in "ي ك نا كم هم ها".split()},
}
# A first-person verb such as أستطيع takes no plural ending, so before one أس can only be two proclitics.
_FUTURE_QUESTION = re.compile(f"اس([تي].{{2,}}(?<!ي)ون)({'|'.join(PRONOUNS)}|)")
_PERSON_PREFIXES = "انيت"
_NOMINAL_PARTS = re.compile("(ال(?=..)|)(.{2,}?)((?<=...)(?:ات|ون|ين|تان|تين)|ة|)")
_IMPERFECT_PARTS = re.compile(f"([{_PERSON_PREFIXES}])(.{{2,}}?)((?<=....)(?:ون|ين|ان)|وا|)")
_PERFECT_PARTS = re.compile("()(.{2,}?)(تما|تمو|تم|وا|نا|(?<=...)ت|)")
# Perfect verbs of forms VII, VIII and X begin with a bare alif.
_CONNECTING_ALIF = re.compile("ا(?:ست|ن|.ت)")


class Analysis(NamedTuple):
    """The keys of a token's morphemes."""

    proclitics: tuple[str, ...]
    stem: str
    enclitics: tuple[str, ...]

    @property
    def keys(self) -> tuple[str, ...]:
        return (*self.proclitics, self.stem, *self.enclitics)

    @property
    def roles(self) -> tuple[str, ...]:
        return ("proclitic",) * len(self.proclitics) + ("stem",) + ("enclitic",) * len(self.enclitics)

    @property
    def has_article(self) -> bool:
        """After the preposition ل the article is written ل."""
        return (len(self.stem) > 3 and self.stem[:2] == "ال") or self._has_short_article()

    @property
    def bare_stem(self) -> str:
        """The stem without its article, and with the ة that a pronoun turns into ت."""
        if self.has_article:
            return self.stem[2:] if self.stem[0] == "ا" else self.stem[1:]
        return self.stem[:-1] + "ة" if self.enclitics and self.stem[2:][-1:] == "ت" else self.stem

    def _has_short_article(self) -> bool:
        return self.proclitics[-1:] == ("ل",) and self.stem[0] == "ل" and len(self.stem) > 2


def list_analyses(key: str) -> list[Analysis]:
    """Return every way to read `key` as proclitics, a stem and enclitics. The uncut reading is first."""
    if question := _FUTURE_QUESTION.fullmatch(key):
        return [Analysis((_INTERROGATIVE, _FUTURE), question[1], _ENCLITICS[question[2]])]
    analyses = [Analysis((), key, ())]
    endings = [key[len(key) - size :] for size in range(min(4, len(key)))]
    enclitic_choices = [(len(ending), _ENCLITICS[ending]) for ending in endings if ending in _ENCLITICS]
    for start in range(min(3, len(key))):
        if (proclitics := _PROCLITICS.get(key[:start])) is not None:
            for size, enclitics in enclitic_choices:
                analysis = Analysis(proclitics, key[start : len(key) - size], enclitics)
                if (start or size) and _is_well_formed(analysis):
                    analyses.append(analysis)
    return analyses


def _is_well_formed(analysis: Analysis) -> bool:
    proclitics, stem, enclitics = analysis
    last_proclitic = proclitics[-1] if proclitics else ""
    if len(stem) < 2:
        return stem in ("ب", "ل") and len(enclitics) == 1 and last_proclitic in ("", *CONJUNCTIONS)
    if last_proclitic == _FUTURE:
        return stem[0] in _PERSON_PREFIXES and len(stem) > 2
    if last_proclitic == "ع":
        return analysis.has_article and not enclitics
    if last_proclitic == _INTERROGATIVE:
        return stem[0] in "يت" or stem in ("لدي", "هناك", "هذا", "هذه", "عند", "ليس", "ليست")
    return stem[0] not in "ةىءئؤ" and not (enclitics and stem[-1] in "ةى")


def build_analysis(keys: list[str]) -> Analysis:
    """Return the analysis whose morphemes are `keys`, by finding which of them is the stem."""
    start = 0
    while start < len(keys) - 1 and len(keys[start]) == 1:
        if keys[start] in ("ب", "ل") and start == len(keys) - 2 and keys[-1] in PRONOUNS:
            break
        start += 1
    return Analysis(tuple(keys[:start]), keys[start], tuple(keys[start + 1 :]))


def split_inflections(text: str, upos: str, follows_lam: bool) -> list[tuple[str, str]]:
    """Return the paper's finer cut of a stem morpheme, as (text, role) pairs.

    The roles are article, prefix (the person of an imperfect verb), base and suffix.
    """
    key = compute_key(text)
    match = None
    prefix_role = "article"
    if upos in ("VERB", "AUX"):
        prefix_role = "prefix"
        is_perfect = (text[0] == "ا" and _CONNECTING_ALIF.match(key)) or key.endswith(("تم", "نا"))
        match = (not is_perfect and _IMPERFECT_PARTS.fullmatch(key)) or _PERFECT_PARTS.fullmatch(key)
    elif upos in ("NOUN", "ADJ"):
        is_short_article = follows_lam and key[:1] == "ل"
        match = _NOMINAL_PARTS.fullmatch("ا" + key if is_short_article else key)
    if not match:
        return [(text, "base")]
    lengths = [len(key) - len(match[2]) - len(match[3]), len(match[2]), len(match[3])]
    parts = zip(slice_text(text, lengths), (prefix_role, "base", "suffix"), strict=True)
    return [(part, role) for part, role in parts if part]

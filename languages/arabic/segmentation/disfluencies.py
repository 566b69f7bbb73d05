"""Mark hesitations, repetitions, false starts and self-corrections."""

# ruff: noqa: SIM905

import re
from collections.abc import Container, Sequence

from languages.arabic.segmentation.clitics import Analysis
from languages.arabic.segmentation.dialogue import Disfluency
from languages.arabic.segmentation.numerals import get_word_value

_HESITATION = re.compile("ا+ه+|ا*ه?م{2,}|ا+|ه+|م|اي{2,}ه?|ي{2,}|e+u+h+|u+h+|u+m+|h+m+")
_MAX_REPETITION_LENGTH = 4
_MAX_REPARANDUM_LENGTH = 5
_NEGATION_WINDOW = 12
# Doubling these is emphasis or distribution.
_DOUBLED_WORDS = frozenset("جدا قليلا رويدا واحدا شيئا كثيرا شوي شوية".split())
_EDITING_TERMS = frozenset("بل اقصد قصدي عفوا".split())
_NEGATIONS = frozenset("لا لم لن ليس ليست لست لسنا ليسوا ما مش غير فقط فحسب".split())
# After these, بل adds a stronger claim instead of replacing words.
_CLAUSE_OPENERS = frozenset("ان هو هي هم حتى قد لقد لا لم لن ربما العكس يجب نحن انا".split())
_PREPOSITIONS = frozenset("في من الى على عن مع عند قبل بعد".split())


def mark_disfluencies(
    keys: Sequence[str], analyses: Sequence[Analysis], vocabulary: Container[str]
) -> list[Disfluency | None]:
    """Return the disfluency of each word of a sentence. Removing the marked words leaves fluent speech."""
    marks: list[Disfluency | None] = [None] * len(keys)
    for index, key in enumerate(keys):
        # م and ه after a year name its era.
        if _HESITATION.fullmatch(key) and not (len(key) == 1 and index and keys[index - 1][-1].isdigit()):
            marks[index] = Disfluency.HESITATION
    indexes = [index for index, mark in enumerate(marks) if not mark]
    keys, analyses = [keys[index] for index in indexes], [analyses[index] for index in indexes]
    for position, key in enumerate(keys[:-1]):
        start = end = position
        mark = None
        if key in _EDITING_TERMS:
            start, end = _find_reparandum(keys, analyses, position)
            mark = Disfluency.SELF_CORRECTION
        elif key in keys[position + 1 : position + 1 + _MAX_REPETITION_LENGTH]:
            end += _measure_repetition(keys, analyses, position)
            mark = Disfluency.REPETITION
        if start == end and _is_fragment(key, analyses[position + 1], vocabulary):
            end, mark = position + 1, Disfluency.FALSE_START
        for index in indexes[start:end]:
            marks[index] = marks[index] or mark
    return marks


def _measure_repetition(keys: Sequence[str], analyses: Sequence[Analysis], start: int) -> int:
    if keys[start] in _DOUBLED_WORDS or _get_shape(analyses[start])[1] == "number":
        return 0
    for length in range(1, _MAX_REPETITION_LENGTH + 1):
        if keys[start : start + length] == keys[start + length : start + 2 * length]:
            return length
    return 0


def _is_fragment(key: str, following: Analysis, vocabulary: Container[str]) -> bool:
    """Tell whether `key` is the broken-off beginning of the next word."""
    if len(key) == 1:
        return following.proclitics[:1] == (key,)
    is_beginning = following.stem.startswith(key) and len(following.stem) > len(key)
    return is_beginning and key.isalpha() and (key == "ال" or key not in vocabulary)


def _find_reparandum(keys: Sequence[str], analyses: Sequence[Analysis], position: int) -> tuple[int, int]:
    """Return the range that the editing term at `position` retracts, with the term. It may be empty."""
    term_start = position - (position > 0 and keys[position - 1] in ("لا", "عفوا"))
    repair = analyses[position + 1]
    if keys[position] == "بل":
        preceding = analyses[max(0, term_start - _NEGATION_WINDOW) : term_start]
        is_contrast = any(analysis.stem in _NEGATIONS for analysis in preceding)
        if is_contrast or repair.stem in _CLAUSE_OPENERS or "و" in (*repair.proclitics, repair.stem):
            return position, position
    candidates = range(term_start - 1, max(-1, term_start - 1 - _MAX_REPARANDUM_LENGTH), -1)
    start = next((index for index in candidates if keys[index] == keys[position + 1]), None)
    shape = _get_shape(repair)
    # عفوا is also an apology, so it needs a repeated word or a number to be an editing term.
    if start is None and (keys[position] != "عفوا" or shape[1] == "number"):
        start = next((index for index in candidates if _get_shape(analyses[index]) == shape), None)
    if start is None:
        return position, position
    while shape[1] == "number" and start > 0 and _get_shape(analyses[start - 1]) == shape:
        start -= 1
    return start, position + 1


def _get_shape(analysis: Analysis) -> tuple[tuple[str, ...], str]:
    """Return what a repair has in common with the first word that it replaces."""
    if analysis.stem[0].isdigit() or (get_word_value(analysis.stem) and not analysis.has_article):
        return (), "number"
    if analysis.stem in _PREPOSITIONS:
        return (), "preposition"
    return analysis.proclitics, "definite" if analysis.has_article else "indefinite"

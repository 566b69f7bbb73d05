"""Find numbers that are written in words."""

from collections.abc import Sequence
from functools import cache

from languages.arabic.letters import normalize_letters
from languages.arabic.numbers import NUMBER_GRAMMARS
from languages.arabic.segmentation.clitics import Analysis
from languages.arabic.segmentation.dialogue import Number
from languages.tables import read_word_rows
from languages.word_cache import cache_by_word

# The corpus has this word as the name West, which it cannot be directly after a number.
_AND_SIX_UNCUT = Analysis((), "وست", ())
# These mean "one" only before "ten".
_TEEN_UNITS = {"احد": 1, "احدي": 1, "الحادي": 1, "الحاديه": 1, "اثنا": 2, "اثني": 2, "اثنتا": 2, "اثنتي": 2}


def find_numbers(analyses: Sequence[Analysis | None]) -> list[Number]:
    """Return the numbers in a turn. `analyses` has None for each word that cannot be part of one."""
    numbers: list[Number] = []
    total = group = 0
    for index, analysis in enumerate(analyses):
        if analysis == _AND_SIX_UNCUT and numbers and numbers[-1].end_index == index:
            analysis = Analysis(("و",), "ست", ())
        if not analysis or analysis.enclitics or (value := get_word_value(analysis.stem)) is None:
            continue
        is_detached = index > 0 and analyses[index - 1] == ((), "و", ())
        is_adjacent = bool(numbers) and numbers[-1].end_index == index - is_detached
        is_joined = is_detached or analysis.proclitics == ("و",)
        can_extend = is_adjacent and analysis.proclitics in ((), ("و",))
        if can_extend and (extended := _extend_number(total, group, value, is_joined)):
            total, group = extended
            numbers[-1] = Number(numbers[-1].start_index, index + 1, total + group)
        else:
            total, group = (value, 0) if value >= 1000 else (0, value)
            numbers.append(Number(index, index + 1, value))
    return [number for number in numbers if not _is_lone_teen_unit(number, analyses)]


def _extend_number(total: int, group: int, value: int, is_joined: bool) -> tuple[int, int] | None:
    """Add a word's `value` to the thousands in `total` and the rest in `group`, if the grammar allows."""
    if value >= 1000:
        # Scales come in descending order. A dual such as ألفان has the scale of its singular.
        if total % 10 ** (len(str(value)) + 2):
            return None
        if is_joined:
            return (total + value, 0) if total > value and not group else None
        return (total + group * value, 0) if group else None
    if not is_joined:
        if value == 10 and 0 < group % 100 < 10:
            return total, group + 10
        return (total, group * 100) if value == 100 and 2 < group < 10 else None
    is_tens_after_units = 20 <= value < 100 and group % 100 < 10
    is_free = not group or (value < 100 and group % 100 == 0) or is_tens_after_units
    return (total, group + value) if is_free and value and total + group else None


def _is_lone_teen_unit(number: Number, analyses: Sequence[Analysis | None]) -> bool:
    analysis = analyses[number.start_index]
    is_alone = number.end_index - number.start_index == 1
    return is_alone and analysis is not None and normalize_letters(analysis.stem) in _TEEN_UNITS


@cache_by_word
def get_word_value(stem: str) -> int | None:
    return _load_values().get(normalize_letters(stem))


@cache
def _load_values() -> dict[str, int]:
    values = dict(_TEEN_UNITS)
    for value in (*range(11), *range(20, 100, 10), *range(100, 1001, 100), 2000, 10**6, 2 * 10**6, 10**9):
        for grammar in NUMBER_GRAMMARS:
            word = normalize_letters(grammar.spell_cardinal(value))
            values.update(dict.fromkeys((word, word.replace("ماي", "مي")), value))
            if 20 <= value < 100:
                values["ال" + word] = value
    for digits, *words in read_word_rows(__file__, "numerals.txt"):
        values.update(dict.fromkeys(map(normalize_letters, words), int(digits)))
    return values

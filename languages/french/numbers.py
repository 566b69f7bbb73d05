"""How French reads numbers and abbreviations aloud."""

# ruff: noqa: SIM905

import re
from dataclasses import dataclass

from languages.number_grammar import NumberGrammar

_UNITS = (
    "zéro un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize".split()
)
_TENS = {1: "dix", 2: "vingt", 3: "trente", 4: "quarante", 5: "cinquante", 6: "soixante", 8: "quatre vingt"}
_IRREGULAR_ORDINAL_STEMS = {"cinq": "cinqu", "neuf": "neuv", "trois": "trois"}
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10}
# Centuries and sovereigns. A single letter needs an ending, since it may be an initial.
_ROMAN_NUMERAL = re.compile(r"(?=[IVX].)(X{0,3}(?:IX|IV|V?I{0,3}))(er|re|e|ème|ᵉ|ᵉʳ)?")


@dataclass(frozen=True)
class FrenchNumbers(NumberGrammar):
    """Years from 1100 to 1999 are also read in hundreds: dix-neuf cent soixante-dix-sept."""

    counts_hundreds: bool = False

    months = tuple(
        "janvier février mars avril mai juin juillet août septembre octobre novembre décembre".split()
    )
    decimal_word = "virgule"
    plus_word = "plus"
    percentage_template = "{} pour cent"
    has_decimal_comma = True
    currencies = {
        **dict.fromkeys(("€", "eur"), "euros"),
        **dict.fromkeys(("$", "usd"), "dollars"),
        **dict.fromkeys(("fdj", "djf", "fd"), "francs"),
        "£": "livres",
    }
    units = {
        **dict.fromkeys(("km2", "km²"), "kilomètres carrés"),
        **dict.fromkeys(("m2", "m²"), "mètres carrés"),
        **dict.fromkeys(("°c", "°"), "degrés"),
        "km/h": "kilomètres heure",
        "km": "kilomètres",
        "m": "mètres",
        "cm": "centimètres",
        "mm": "millimètres",
        "kg": "kilos",
        "min": "minutes",
    }
    scales = {word: word for word in ("million", "millions", "milliard", "milliards")}
    abbreviations = {
        "M.": "monsieur",
        "MM.": "messieurs",
        "mme": "madame",
        "mmes": "mesdames",
        "mlle": "mademoiselle",
        "mgr": "monseigneur",
        "dr": "docteur",
        "pr": "professeur",
        "st": "saint",
        "ste": "sainte",
        "etc": "et cetera",
        "n°": "numéro",
        "av. j.-c": "avant jésus christ",
        "apr. j.-c": "après jésus christ",
    }
    suffix_pattern = "(?:i?[èe]me|[èe]?re|er|nde?|[eè]|ᵉʳ?|ʳᵉ)s?"
    hour_pattern = r"[ \u00a0\u202f]?h(?![^\W\d_])(?:[ \u00a0\u202f](?=[0-5]\d\b))?"

    def spell_cardinal(self, number: int) -> str:
        if self.counts_hundreds and 1100 <= number < 2000:
            return _spell_hundreds(number)
        groups = []
        for scale, word in ((10**9, "milliard"), (10**6, "million")):
            count, number = divmod(number, scale)
            if count:
                groups.append(f"{_spell_hundreds(count)} {word}{'s' if count > 1 else ''}")
        count, number = divmod(number, 1000)
        if count:
            # "Cents" and "vingts" lose their s before another numeral, and "mille" is one.
            groups.append(
                "mille" if count == 1 else re.sub("(?<=t)s$", "", _spell_hundreds(count)) + " mille"
            )
        if number or not groups:
            groups.append(_spell_hundreds(number))
        return " ".join(groups)

    def spell_date(self, day: int, month: int, year: int) -> str:
        return re.sub("^un ", "premier ", super().spell_date(day, month, year))

    def spell_time(self, hour: int, minute: int) -> str:
        spoken = f"{self.spell_cardinal(hour)} heure{'s' if hour > 1 else ''}"
        return re.sub(r"\bun\b", "une", f"{spoken} {self.spell_cardinal(minute)}" if minute else spoken)

    def spell_telephone_group(self, digits: str) -> str:
        groups = re.findall("..?", digits) if len(digits) > 3 else [digits]
        return " ".join(map(self.spell_integer, groups))

    def spell_quantity(self, amount: str, scale: str, noun: str) -> str:
        amount = f"{amount} {scale}".strip()
        if noun and amount.endswith(tuple(self.scales)):
            return f"{amount} d' {noun}" if noun[0] == "e" else f"{amount} de {noun}"
        if amount in ("un", "zéro"):
            noun = re.sub(r"s\b", "", noun)
        return f"{'une' if amount == 'un' and noun in ('livre', 'minute') else amount} {noun}"

    def attach_suffix(self, spoken: str, suffix: str) -> str:
        plural = "s" if suffix.endswith("s") else ""
        if spoken == "un":
            return ("première" if re.search("re|ʳᵉ", suffix) else "premier") + plural
        if spoken == "deux" and suffix.startswith("nd"):
            return f"seco{suffix}"
        head, _, word = spoken.rpartition(" ")
        return f"{head} {_IRREGULAR_ORDINAL_STEMS.get(word) or re.sub('[es]$', '', word)}ième{plural}"

    def spell_word(self, written: str) -> str | None:
        numeral = _ROMAN_NUMERAL.fullmatch(written)
        if not numeral or not numeral[1]:
            return super().spell_word(written)
        values = [_ROMAN_VALUES[letter] for letter in numeral[1]]
        number = sum(
            -value if value < following else value
            for value, following in zip(values, [*values[1:], 0], strict=True)
        )
        spoken = self.spell_cardinal(number)
        return self.attach_suffix(spoken, numeral[2]) if numeral[2] else spoken


def _spell_hundreds(number: int) -> str:
    hundreds, remainder = divmod(number, 100)
    if not hundreds:
        return _spell_below_hundred(remainder)
    spoken = "cent" if hundreds == 1 else f"{_spell_below_hundred(hundreds)} cent{'' if remainder else 's'}"
    return f"{spoken} {_spell_below_hundred(remainder)}" if remainder else spoken


def _spell_below_hundred(number: int) -> str:
    if number < len(_UNITS):
        return _UNITS[number]
    tens = number // 10 if number // 10 in _TENS else number // 10 - 1
    remainder = number - 10 * tens
    if not remainder:
        return _TENS[tens] + ("s" if tens == 8 else "")
    conjunction = " et " if remainder in (1, 11) and tens != 8 else " "
    return _TENS[tens] + conjunction + _spell_below_hundred(remainder)


NUMBER_GRAMMARS = (FrenchNumbers(), FrenchNumbers(counts_hundreds=True))

"""Find numeric expressions and punctuated abbreviations in text, and spell them with a NumberGrammar."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from languages.number_grammar import NumberGrammar
from languages.tokens import Token

_SPACE = "[ \u00a0\u202f\u2009]"
_WORD_END = r"(?![^\W\d_])"
_ABBREVIATION_MARKS = "./°"
_DAY = r"\d\d?"
_DATE = (
    rf"(?:(?P<day>{_DAY})(?P<separator>[/.-])(?P<month>{_DAY})(?P=separator)(?P<year>\d{{4}}|(?<=/)\d\d)"
    rf"|(?P<iso_year>\d{{4}})[/-](?P<iso_month>{_DAY})[/-](?P<iso_day>{_DAY}))(?![./-]?\d)"
)
# An international prefix, a trunk prefix (0), or Djibouti's four pairs that start with 77, 21 or 27.
_TELEPHONE = (
    r"(?P<telephone>\+\d(?:[ .()-]{0,2}\d){7,14}|[0٠]\d(?:[ .-]?\d){7,12}|(?:77|2[17])(?:[ .-]\d\d){3})(?!\d)"
)


class Expander:
    """The patterns are common to all languages; `grammar` supplies symbols, suffixes and words."""

    def __init__(self, grammar: NumberGrammar) -> None:
        self._grammar = grammar

    def find_expansions(self, text: str) -> Iterator[Token]:
        """Yield each expression in `text`, in order, as a Token whose text is its spoken words."""
        position = 0
        # Scanning for one character is several times faster than trying the whole pattern at each index.
        for trigger in self._trigger_pattern.finditer(text):
            start = trigger.start()
            if start < position:
                continue
            if trigger[0] in _ABBREVIATION_MARKS:
                while start > position and text[start - 1].isalpha():
                    start -= 1
            if match := self._pattern.match(text, start):
                position = match.end()
                yield Token(self._spell_match(match), start, position)

    @cached_property
    def _symbols(self) -> str:
        return "".join(key for key in self._grammar.currencies if len(key) == 1 and not key.isalpha())

    @cached_property
    def _trigger_pattern(self) -> re.Pattern[str]:
        """Match a character that can start a number, or the first punctuation mark of an abbreviation."""
        marks = _ABBREVIATION_MARKS
        after_short_word = "|".join(rf"(?<=\b[^\W\d]{{{length}}}.)" for length in range(1, 5))
        return re.compile(rf"[\d+%٪{self._symbols}{marks}](?:(?<![{marks}])|{after_short_word})")

    @cached_property
    def _abbreviations(self) -> dict[str, str]:
        return {key: spoken for key, spoken in self._grammar.abbreviations.items() if not key.isalpha()}

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        grammar = self._grammar
        currency = _build_alternation(grammar.currencies)
        if grammar.has_decimal_comma:
            grouped = rf"\d{{1,3}}(?:(?:{_SPACE}\d{{3}})+|(?:\.\d{{3}})+|(?:,\d{{3}}){{2,}})"
        else:
            # Nobody writes a third decimal that is zero, so 1.500 is a thousand and a half.
            grouped = rf"\d{{1,3}}(?:(?:[,٬]\d{{3}})+|(?:\.\d{{3}}){{2,}}|\.\d\d0|(?:{_SPACE}000)+)"
        time = (
            rf"(?P<hour>\d\d?)(?::(?=\d\d(?!\d))|{grammar.hour_pattern})(?P<minute>\d\d)?"
            rf"(?::(?P<second>\d\d))?(?!\d)"
            rf"(?:{_SPACE}?(?P<period>{_build_alternation(grammar.day_periods)}){_WORD_END})?"
        )
        amount = (
            rf"(?:(?P<leading_symbol>[{self._symbols}]{_SPACE}?|[%٪]))?"
            rf"(?P<integer>(?![0٠]){grouped}(?!\d)|\d++)(?:[.,٫](?P<fraction>\d++)(?![.,]\d))?"
            rf"(?:{_SPACE}?(?P<scale>{_build_alternation(grammar.scales)}){_WORD_END})?"
            rf"(?:{_SPACE}?(?:(?P<percent>[%٪])"
            rf"|(?P<noun>{currency}|{_build_alternation(grammar.units)})(?![\w'’])))?"
        )
        suffix = rf"(?:(?P<suffix>{grammar.suffix_pattern}){_WORD_END})?"
        return re.compile(
            rf"(?:{_DATE}|{_TELEPHONE}|{time}|{amount}){suffix}"
            rf"|\b(?<![./'’])(?P<abbreviation>{self._build_abbreviation_pattern()})",
            re.IGNORECASE,
        )

    def _build_abbreviation_pattern(self) -> str:
        patterns = []
        for key in sorted(self._abbreviations, key=len, reverse=True):
            pattern = re.escape(key) + (_WORD_END if key[-1].isalpha() or key[-1] == "." else "")
            patterns.append(pattern if key == key.lower() else f"(?-i:{pattern})")
        return "|".join(patterns) or "(?!)"

    def _spell_match(self, match: re.Match[str]) -> str:
        if written := match["abbreviation"]:
            return self._abbreviations.get(written) or self._abbreviations.get(written.casefold(), written)
        if match["integer"]:
            spoken = self._spell_amount(match)
        elif match["hour"]:
            spoken = self._spell_time(match)
        elif match["telephone"]:
            groups = map(self._grammar.spell_telephone_group, re.findall(r"\d+", match["telephone"]))
            spoken = " ".join([self._grammar.plus_word if match[0][0] == "+" else "", *groups])
        else:
            spoken = self._spell_date(match)
        if match["suffix"]:
            return self._grammar.attach_suffix(spoken.strip(), match["suffix"].casefold())
        return spoken

    def _spell_amount(self, match: re.Match[str]) -> str:
        grammar = self._grammar
        digits = re.sub(r"\D", "", match["integer"])
        # A two-digit number with a leading zero is a day or an hour, in which the zero is silent.
        spoken = grammar.spell_cardinal(int(digits)) if len(digits) == 2 else grammar.spell_integer(digits)
        if match["fraction"] and not re.fullmatch("0{1,2}", match["fraction"]):
            spoken += f" {grammar.decimal_word} {grammar.spell_fraction_digits(match['fraction'])}"
        symbol = (match["noun"] or match["leading_symbol"] or "").strip().casefold()
        scale = grammar.scales.get((match["scale"] or "").casefold(), "")
        noun = grammar.currencies.get(symbol) or grammar.units.get(symbol, "")
        if scale or noun:
            spoken = grammar.spell_quantity(spoken, scale, noun)
        if match["percent"] or symbol in ("%", "٪"):
            # Writers often give both the word and the sign, which is spoken once.
            percent_word = grammar.percentage_template.format("").strip()
            context = match.string[max(0, match.start() - len(percent_word) - 1) : match.start()]
            if context.lower().strip() != percent_word:
                return grammar.percentage_template.format(spoken)
        return spoken

    def _spell_time(self, match: re.Match[str]) -> str:
        grammar = self._grammar
        hour, minute, second = (int(match[name] or 0) for name in ("hour", "minute", "second"))
        if (hour > 24 or minute > 59) and ":" in match[0]:
            return self._spell_each_number(match[0])
        period = grammar.day_periods.get((match["period"] or "").casefold(), "")
        return (
            f"{grammar.spell_time(hour, minute)} {grammar.spell_cardinal(second) if second else ''} {period}"
        )

    def _spell_date(self, match: re.Match[str]) -> str:
        day, month, year = (int(match[name] or match[f"iso_{name}"]) for name in ("day", "month", "year"))
        if month > 12:
            day, month = month, day
        if 1 <= day <= 31 and 1 <= month <= 12:
            return self._grammar.spell_date(day, month, year)
        return self._spell_each_number(match[0])

    def _spell_each_number(self, text: str) -> str:
        return " ".join(map(self._grammar.spell_integer, re.findall(r"\d+", text)))


def _build_alternation(keys: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(keys, key=len, reverse=True))) or "(?!)"

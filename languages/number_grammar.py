"""The words and word order with which a language reads numbers and abbreviations aloud."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

# Longer digit strings are identifiers, and are read digit by digit.
MAX_CARDINAL_DIGITS = 12


class NumberGrammar(ABC):
    """Each `spell` method returns lower-case words separated by spaces."""

    months: tuple[str, ...]
    decimal_word: str
    plus_word: str
    percentage_template: str
    # Written symbols, in lower case, and their spoken forms. A currency may also precede its amount.
    currencies: Mapping[str, str]
    units: Mapping[str, str]
    # Words that come between an amount and its currency when it is spoken, as in "$5 million".
    scales: Mapping[str, str]
    day_periods: Mapping[str, str] = {}
    # A key with punctuation matches in any letter case unless it has a capital. Other keys are whole words.
    abbreviations: Mapping[str, str]
    # What may be written after digits to inflect them, such as an ordinal ending.
    suffix_pattern = "(?!)"
    # What may stand for the hour separator besides the colon.
    hour_pattern = "(?!)"
    has_decimal_comma = False

    @abstractmethod
    def spell_cardinal(self, number: int) -> str:
        """Spell 0 <= `number` < 10 ** MAX_CARDINAL_DIGITS."""

    @abstractmethod
    def spell_time(self, hour: int, minute: int) -> str: ...

    def spell_date(self, day: int, month: int, year: int) -> str:
        return f"{self.spell_cardinal(day)} {self.months[month - 1]} {self.spell_cardinal(year)}"

    def spell_digits(self, digits: str) -> str:
        return " ".join(self.spell_cardinal(int(digit)) for digit in digits)

    def spell_integer(self, digits: str) -> str:
        """Spell `digits` as a cardinal, keeping leading zeros."""
        if len(digits) > MAX_CARDINAL_DIGITS or (len(digits) > 1 and int(digits[0]) == 0):
            return self.spell_digits(digits)
        return self.spell_cardinal(int(digits))

    def spell_fraction_digits(self, digits: str) -> str:
        return self.spell_integer(digits) if len(digits) <= 2 else self.spell_digits(digits)

    def spell_telephone_group(self, digits: str) -> str:
        return self.spell_digits(digits)

    def spell_quantity(self, amount: str, scale: str, noun: str) -> str:
        """Join a spelled `amount`, a `scale` word and a currency or unit. Either may be empty."""
        return f"{amount} {scale} {noun}"

    def attach_suffix(self, spoken: str, suffix: str) -> str:
        """Inflect the spelled number `spoken` with lower-case text that matched `suffix_pattern`."""
        return f"{spoken} {suffix}"

    def spell_word(self, written: str) -> str | None:
        """Return the spoken form of one written word if it is an abbreviation."""
        return self.abbreviations.get(written.lower())

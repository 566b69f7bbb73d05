"""How Modern Standard Arabic reads numbers and abbreviations aloud."""

# ruff: noqa: SIM905

from dataclasses import dataclass

from languages.number_grammar import NumberGrammar

_MASCULINE_UNITS = "صفر واحد اثنان ثلاثة أربعة خمسة ستة سبعة ثمانية تسعة عشرة".split()
_FEMININE_UNITS = "صفر واحدة اثنتان ثلاث أربع خمس ست سبع ثماني تسع عشر".split()
_TENS = "صفر عشرة عشرون ثلاثون أربعون خمسون ستون سبعون ثمانون تسعون".split()
_HUNDREDS = "صفر مائة مائتان ثلاثمائة أربعمائة خمسمائة ستمائة سبعمائة ثمانمائة تسعمائة".split()
_ORDINALS = "الأول الثاني الثالث الرابع الخامس السادس السابع الثامن التاسع العاشر".split()
# Each scale with its singular and its plural.
_SCALES = ((10**9, "مليار", "مليارات"), (10**6, "مليون", "ملايين"), (1000, "ألف", "آلاف"))
_OBLIQUE_FORMS = {
    **{word: word[:-2] + "ين" for word in _TENS[2:]},
    **{f"{word}ان": f"{word}ين" for word in ("اثن", "اثنت", "مائت", "ألف", "مليون", "مليار")},
    **{"اثنا": "اثني", "اثنتا": "اثنتي", "مائتا": "مائتي"},
}


@dataclass(frozen=True)
class ArabicNumbers(NumberGrammar):
    """A number agrees with its noun in gender, and with its place in the sentence in case."""

    is_oblique: bool = False
    is_feminine: bool = False

    months = tuple("يناير فبراير مارس أبريل مايو يونيو يوليو أغسطس سبتمبر أكتوبر نوفمبر ديسمبر".split())
    decimal_word = "فاصلة"
    plus_word = "صفر صفر"
    percentage_template = "{} في المائة"
    currencies = {"$": "دولار", "usd": "دولار", "€": "يورو", "£": "جنيه", "fdj": "فرنك", "djf": "فرنك"}
    units = {
        **dict.fromkeys(("كم", "كلم", "km"), "كيلومتر"),
        **dict.fromkeys(("كغ", "كجم", "كغم", "kg"), "كيلوغرام"),
        **dict.fromkeys(("سم", "cm"), "سنتيمتر"),
        "هـ": "هجرية",
        "°": "درجة",
    }
    scales = {word: word for word in ("ألف", "آلاف", "مليون", "ملايين", "مليار", "مليارات")}
    day_periods = {"ص": "صباحا", "م": "مساء"}
    abbreviations = {"د.": "الدكتور", "أ.د": "الأستاذ الدكتور", "ق.م": "قبل الميلاد", "ص.ب": "صندوق بريد"}
    # The era letter after a year is not spoken.
    suffix_pattern = r"(?<=\d{4}) ?م"

    def spell_cardinal(self, number: int) -> str:
        groups = []
        for scale, singular, plural in _SCALES:
            count, number = divmod(number, scale)
            if count in (1, 2):
                groups.append(singular if count == 1 else self._inflect_word(f"{singular}ان"))
            elif count:
                amount = self._inflect_word("مائتا") if count == 200 else self._spell_group(count, False)
                groups.append(f"{amount} {plural if 3 <= count % 100 <= 10 else singular}")
        if number or not groups:
            groups.append(self._spell_group(number, self.is_feminine))
        return " و".join(groups)

    def spell_time(self, hour: int, minute: int) -> str:
        hour = hour % 12 or 12
        spoken = {1: "الواحدة", 11: "الحادية عشرة", 12: "الثانية عشرة"}.get(hour) or f"{_ORDINALS[hour - 1]}ة"
        if minute in (0, 15, 30):
            return spoken + {0: "", 15: " والربع", 30: " والنصف"}[minute]
        return f"{spoken} و{self._spell_group(minute, True)} {'دقائق' if 3 <= minute <= 10 else 'دقيقة'}"

    def attach_suffix(self, spoken: str, suffix: str) -> str:
        return spoken

    def _spell_group(self, number: int, is_feminine: bool) -> str:
        """Spell 0 <= `number` < 1000: hundreds, then units, then tens."""
        hundreds, remainder = divmod(number, 100)
        tens, units = divmod(remainder, 10)
        unit_words = _FEMININE_UNITS if is_feminine else _MASCULINE_UNITS
        parts = [_HUNDREDS[hundreds]] if hundreds else []
        if 11 <= remainder <= 19:
            irregular = ("إحدى", "اثنتا") if is_feminine else ("أحد", "اثنا")
            unit_word = irregular[units - 1] if units <= 2 else unit_words[units]
            parts.append(f"{self._inflect_word(unit_word)} {'عشرة' if is_feminine else 'عشر'}")
        elif remainder >= 20:
            parts += [unit_words[units], _TENS[tens]] if units else [_TENS[tens]]
        elif remainder or not hundreds:
            parts.append(unit_words[remainder])
        return " و".join(map(self._inflect_word, parts))

    def _inflect_word(self, word: str) -> str:
        return _OBLIQUE_FORMS.get(word, word) if self.is_oblique else word


NUMBER_GRAMMARS = tuple(
    ArabicNumbers(is_oblique, is_feminine) for is_feminine in (False, True) for is_oblique in (False, True)
)

"""Turns dates as people write them, in English, French, Arabic, Somali or Afar, into EDTF."""

import datetime
import re
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum
from functools import cache, lru_cache

from babel.dates import get_month_names

from ingest.description.edtf import parse_edtf
from ingest.description.folding import fold_characters, fold_label
from ingest.errors import DateError

MAX_DATE_LENGTH = 100
# English comes last, so that its abbreviations win over another language's.
MONTH_LOCALES = ("aa", "so", "ar_SY", "ar_DZ", "ar_MA", "ar", "de", "it", "fr", "en_GB", "en")
OTHER_MONTH_NAMES = {"fev": 2, "juill": 7, "يونيه": 6, "يوليه": 7}
SEASON_NAMES = {
    **dict.fromkeys(("spring", "printemps", "ربيع"), 21),
    **dict.fromkeys(("summer", "ete", "صيف"), 22),
    **dict.fromkeys(("autumn", "fall", "automne", "خريف"), 23),
    **dict.fromkeys(("winter", "hiver", "شتاء"), 24),
}
UNKNOWN_DATES = {
    fold_label(label)
    for label in (
        "", "n.d.", "nd", "n/a", "s.d.", "sd", "undated", "unknown", "unknown date", "no date",
        "xxxx", "0000-00-00",
        "sans date", "inconnu", "inconnue", "date inconnue", "non daté", "د.ت", "بدون تاريخ", "غير معروف",
        "مجهول", "lama yaqaan",
    )
}  # fmt: skip

APPROXIMATION = re.compile(
    r"^(?:circa|ca?\.?|about|around|approx\.?|approximately|vers|environ|env\.?|حوالي|نحو|qiyaastii|~)\s*"
    r"(?=\d|(?<=\s))|\s*(?:~|\bcirca|\benviron|تقريبا)$"
)
OPEN_START = re.compile(r"(?:before|until|avant|قبل)\s+(.+)")
OPEN_END = re.compile(r"(?:after|since|apres|depuis|بعد|منذ)\s+(.+)")
RANGE_PREFIX = re.compile(r"^(?:between|from|entre|de|du|من|بين)\s+")
RANGE_SEPARATOR = re.compile(r"\s+(?:to|and|a|au|et|الي|ilaa)\s+|\s+و\s*|\s*[-/]\s*")
YEAR_RANGE = re.compile(r"(\d\d)(\d\d)\s*[-/]\s*(\d\d)")
DECADE = re.compile(r"(?:the |(?:les )?annees )?([12]\d\d)(?:0'?s|[x?u_-])|(?:les )?annees ([12]\d\d)0")
TIME_OF_DAY = re.compile(r"(?:t|,?\s+)\d\d?:\d\d(?::\d\d(?:\.\d+)?)?\s*(?:[ap]m|z|utc|[+-]\d\d:?\d\d)?$")
NUMERIC_DATE = re.compile(r"(\d\d?) ?[-/. ] ?(\d\d?) ?[-/. ] ?(\d{4}|\d\d)")
YEAR_FIRST_DATE = re.compile(r"(\d{4})(?:[-/._ ](\d\d?)(?:[-/._ ](\d\d?))?|(\d\d)(\d\d)|\.0)?")
MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/. ](\d{4})")
NAMED_DATE = re.compile(r"(?:(\d{1,4}) )?(\D+?)(?: (\d{1,4}))?(?: (\d{4}))?")
FILLER_WORDS = re.compile(
    r"(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:le|of|the|en|عام|سنه|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche)\b|(?<=\d)\s?م$"
)


class DayOrder(Enum):
    DAY_FIRST = "day first"
    MONTH_FIRST = "month first"


class AmbiguousDateError(DateError):
    """The text has two readings, such as 03/04/1978."""


@lru_cache(20_000)
def normalize_date(text: str, day_order: DayOrder | None = None) -> str:
    """Return the EDTF form of `text`, or "" if it states that the date is unknown. Never guess."""
    text = text.strip()
    with suppress(DateError):
        parse_edtf(text)
        return text
    if fold_label(text) in UNKNOWN_DATES:
        return ""
    try:
        date = _convert_text(_fold_date(text), day_order) if len(text) <= MAX_DATE_LENGTH else None
    except AmbiguousDateError as error:
        raise AmbiguousDateError(f"date={text!r} is ambiguous: {error}") from error
    if date is None:
        raise DateError(
            f"date={text[:MAX_DATE_LENGTH]!r} is not a valid date such as 1977-03-24, 24 March 1977, 1977, "
            "197X, 1977/1978 or circa 1977"
        )
    return date


def infer_day_order(texts: Iterable[str]) -> DayOrder | None:
    """Return the order that dates such as 24/03/1978 prove for a column, unless they prove both."""
    orders = set()
    for text in texts:
        for match in re.finditer(rf"(?<![\d/.-]){NUMERIC_DATE.pattern}(?!\d)", _fold_date(text)):
            first, second = int(match[1]), int(match[2])
            if 1 <= min(first, second) <= 12 < max(first, second) <= 31:
                orders.add(DayOrder.DAY_FIRST if first > 12 else DayOrder.MONTH_FIRST)
    return orders.pop() if len(orders) == 1 else None


def _fold_date(text: str) -> str:
    text = re.sub("[‐-―−]", "-", fold_characters(text)).replace("’", "'").replace("؟", "?")
    # Catalogers bracket a date that the item itself does not state.
    return " ".join(re.sub(r"[\[\]()]", " ", text).split())


def _convert_text(text: str, day_order: DayOrder | None) -> str | None:
    with suppress(DateError):
        parse_edtf(text.upper())
        return text.upper()
    if date := _convert_qualified_date(text, day_order):
        return date
    for pattern, template in ((OPEN_START, "../{}"), (OPEN_END, "{}/..")):
        if (match := pattern.fullmatch(text)) and (date := _convert_qualified_date(match[1], day_order)):
            return template.format(date)
    if (match := YEAR_RANGE.fullmatch(text)) and match[3] > match[2]:
        return _validate_edtf(f"{match[1]}{match[2]}/{match[1]}{match[3]}")
    text = RANGE_PREFIX.sub("", text)
    for separator in RANGE_SEPARATOR.finditer(text):
        parts = (text[: separator.start()], text[separator.end() :])
        if all(re.search(r"\d{3}", part) for part in parts):  # Each end has its year.
            start, end = (_convert_qualified_date(part, day_order) for part in parts)
            if start and end:
                return _validate_edtf(f"{start}/{end}")
    return None


def _convert_qualified_date(text: str, day_order: DayOrder | None) -> str | None:
    text, approximation_count = APPROXIMATION.subn("", text)
    if match := DECADE.fullmatch(text):
        return f"{match[1] or match[2]}X" + "~" * bool(approximation_count)
    qualifier = ("", "~", "?", "%")[bool(approximation_count) + 2 * text.endswith("?")]
    fields = _read_fields(TIME_OF_DAY.sub("", text.rstrip("?. ")), day_order)
    if fields is None:
        return None
    while len(fields) > 1 and not fields[-1]:  # Databases write an unknown month or day as 00.
        fields = fields[:-1]
    return _validate_edtf("-".join(f"{field:02}" for field in fields) + qualifier)


def _read_fields(text: str, day_order: DayOrder | None) -> tuple[int, ...] | None:
    """Return the year, month and day. An absent one is 0 or is left out."""
    if match := YEAR_FIRST_DATE.fullmatch(text):
        fields = tuple(int(group) for group in match.groups() if group)
        return fields if len(fields) < 2 or fields[1] <= 12 else None
    if match := MONTH_AND_YEAR.fullmatch(text):
        return (int(match[2]), int(match[1])) if int(match[1]) <= 12 else None
    if match := NUMERIC_DATE.fullmatch(text):
        first, second, year = int(match[1]), int(match[2]), _expand_year(match[3])
        if first != second and max(first, second) <= 12 and min(first, second) > 0 and day_order is None:
            raise AmbiguousDateError(
                f"write {year}-{second:02}-{first:02} or {year}-{first:02}-{second:02}, or name the month"
            )
        is_month_first = second > 12 or not second or (0 < first <= 12 and day_order == DayOrder.MONTH_FIRST)
        return (year, first, second) if is_month_first else (year, second, first)
    return _read_named_fields(text)


def _read_named_fields(text: str) -> tuple[int, ...] | None:
    label = " ".join(re.findall(r"\d+|[^\W\d_]+", FILLER_WORDS.sub(" ", text)))
    if re.fullmatch(r"\d{4}", label):
        return (int(label),) if FILLER_WORDS.search(text) else None
    match = NAMED_DATE.fullmatch(label)
    if not match or not (month := _load_month_numbers().get(match[2])):
        return None
    numbers = [group for group in (match[1], match[3], match[4]) if group]
    if numbers and len(numbers[0]) == 4:
        numbers.reverse()
    # In "March 12" the number may be a day.
    if not 1 <= len(numbers) <= 2 or (len(numbers) == 1 and int(numbers[0]) <= 31):
        return None
    return (_expand_year(numbers[-1]), month, *map(int, numbers[:-1]))


def _expand_year(digits: str) -> int:
    """A two-digit year is the latest such year that is not in the future."""
    if len(digits) != 2:
        return int(digits)
    current_year = datetime.date.today().year
    return current_year - (current_year - int(digits)) % 100


def _validate_edtf(text: str) -> str | None:
    with suppress(DateError):
        parse_edtf(text)
        return text
    return None


@cache
def _load_month_numbers() -> dict[str, int]:
    numbers = {
        fold_label(name): number
        for locale in MONTH_LOCALES
        for context in ("format", "stand-alone")
        for width in ("abbreviated", "wide")
        for number, name in get_month_names(width, context, locale).items()  # type: ignore[arg-type]
    }
    return numbers | {fold_label(name): number for name, number in (OTHER_MONTH_NAMES | SEASON_NAMES).items()}

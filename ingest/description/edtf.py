"""Parses the part of the Extended Date/Time Format (ISO 8601-2, level 1) that dates recordings.

The `edtf` package takes 6 ms per date, which is a minute for a catalog of 10,000 rows.
"""

import calendar
import datetime
import re
from dataclasses import dataclass
from functools import lru_cache

from ingest.errors import DateError

DATE_PATTERN = re.compile(r"([12]\d(?:\d\d|\dX|XX))(?:-(\d\d|XX)(?:-(\d\d|XX))?)?([?~%]?)", re.ASCII)
OPEN_ENDS = ("", "..")  # Unknown and open.
# EDTF's seasons have no hemisphere, so each one may lie anywhere in its year.
SEASON_NUMBERS = range(21, 25)


@dataclass(frozen=True, slots=True)
class PartialDate:
    year: str  # Four characters, of which the last one or two may be X.
    month: int | None = None  # 1 to 12, or one of SEASON_NUMBERS.
    day: int | None = None
    qualifier: str = ""  # "~" is approximate, "?" is uncertain and "%" is both.

    @property
    def earliest(self) -> datetime.date:
        month = self.month if self.month not in SEASON_NUMBERS else None
        return datetime.date(int(self.year.replace("X", "0")), month or 1, self.day or 1)

    @property
    def latest(self) -> datetime.date:
        year = int(self.year.replace("X", "9"))
        month = (self.month if self.month not in SEASON_NUMBERS else None) or 12
        return datetime.date(year, month, self.day or calendar.monthrange(year, month)[1])


@dataclass(frozen=True, slots=True)
class DateRange:
    """A single date has equal `start` and `end`. An open or unknown end is None."""

    start: PartialDate | None
    end: PartialDate | None

    @property
    def earliest(self) -> datetime.date | None:
        return self.start.earliest if self.start else None

    @property
    def latest(self) -> datetime.date | None:
        return self.end.latest if self.end else None


@lru_cache(20_000)
def parse_edtf(text: str) -> DateRange:
    """Accept 1977, 1977-03-04, 197X, 1977-21, 1977~, 1977?, 1977/1978, 1977/.. and their combinations."""
    start_text, separator, end_text = text.partition("/")
    if not separator:
        date = _parse_partial_date(text)
        return DateRange(date, date)
    start, end = (None if part in OPEN_ENDS else _parse_partial_date(part) for part in (start_text, end_text))
    if start is None and end is None:
        raise DateError(f"date={text!r} has neither a start nor an end")
    if start and end and start.earliest > end.latest:
        raise DateError(f"date={text!r} ends before it starts")
    return DateRange(start, end)


def _parse_partial_date(text: str) -> PartialDate:
    match = DATE_PATTERN.fullmatch(text)
    if not match:
        raise DateError(f"date={text!r} is not an EDTF date")
    month, day = (None if part in (None, "XX") else int(part) for part in (match[2], match[3]))
    if month is not None or day is not None:
        try:
            if "X" in match[1] or month is None:
                raise ValueError("a month or day needs a known year and month")
            if month not in SEASON_NUMBERS or day is not None:
                datetime.date(int(match[1]), month, 1 if day is None else day)
        except ValueError as error:
            raise DateError(f"date={text!r} is not in the calendar: {error}") from error
    return PartialDate(match[1], month, day, match[4])

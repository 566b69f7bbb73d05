"""Shows EDTF dates in the active language, with no more precision than they have."""

from functools import cache

from babel import Locale, UnknownLocaleError, dates
from django.utils.translation import get_language, gettext_noop
from django.utils.translation import gettext as _

from ingest.description.edtf import PartialDate, parse_edtf

SEASON_TEMPLATES = {
    21: gettext_noop("spring %(year)s"),
    22: gettext_noop("summer %(year)s"),
    23: gettext_noop("autumn %(year)s"),
    24: gettext_noop("winter %(year)s"),
}


def format_date(date: str) -> str:
    """Return text such as "4 March 1977", "1970s", "about 1977" or "1977–1978"; "" for an empty `date`."""
    if not date:
        return ""
    date_range = parse_edtf(date)
    start, end = (_format_qualified_date(part) if part else "" for part in (date_range.start, date_range.end))
    if not start:
        return _("%(date)s or earlier") % {"date": end}
    if not end:
        return _("%(date)s or later") % {"date": start}
    if start == end:
        return start
    return f"{start} – {end}" if " " in start + end else f"{start}–{end}"


def _format_qualified_date(date: PartialDate) -> str:
    text = _format_partial_date(date)
    if date.qualifier in ("~", "%"):
        text = _("about %(date)s") % {"date": text}
    return _("%(date)s (uncertain)") % {"date": text} if date.qualifier in ("?", "%") else text


def _format_partial_date(date: PartialDate) -> str:
    if date.year.endswith("XX"):
        return f"{date.earliest.year}–{date.latest.year}"
    if date.year.endswith("X"):
        # Translators: A decade, such as "1970s".
        return _("%(year)ss") % {"year": date.earliest.year}
    if date.month is None:
        return date.year
    if date.month in SEASON_TEMPLATES:
        return _(SEASON_TEMPLATES[date.month]) % {"year": date.year}
    return dates.format_date(date.earliest, "d MMMM y" if date.day else "LLLL y", _get_locale(get_language()))


@cache
def _get_locale(language_code: str | None) -> Locale:
    try:
        return Locale.parse(language_code or "en", sep="-")
    except (UnknownLocaleError, ValueError):
        return Locale("en")

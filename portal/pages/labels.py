"""The translated wording of stored values."""

from babel import Locale
from django.utils.formats import number_format
from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext_lazy as _

from ingest.models import Access, TranscriptStatus
from search.results import MatchType

LANGUAGE_NAMES = {
    "so": _("Somali"),
    "aa": _("Afar"),
    "ar": _("Arabic"),
    "fr": _("French"),
    "en": _("English"),
    "und": _("Undetermined language"),
}
MATCH_TYPE_LABELS = {
    MatchType.EXACT: _("Exact match"),
    MatchType.VARIANT: _("Other spelling"),
    MatchType.STEM: _("Other form of the word"),
    MatchType.PHONETIC: _("Sounds like your search"),
}


def format_language(code: str) -> str:
    if code in LANGUAGE_NAMES:
        return str(LANGUAGE_NAMES[code])
    return Locale.parse(get_language(), sep="-").languages.get(code, code)


def format_match_type(match_type: MatchType) -> str:
    return str(MATCH_TYPE_LABELS[match_type])


def format_transcript_status(status: str) -> str:
    return str(dict(TranscriptStatus.choices).get(status, status))


def format_access(access: str) -> str:
    return str(Access(access).label)


def format_total_duration(seconds: float) -> str:
    if seconds >= 2 * 3600:
        count = round(seconds / 3600)
        return ngettext("%(count)s hour", "%(count)s hours", count) % {
            "count": number_format(count, force_grouping=True)
        }
    count = max(round(seconds / 60), 1)
    return ngettext("%(count)s minute", "%(count)s minutes", count) % {"count": count}

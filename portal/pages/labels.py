"""The translated wording of stored values."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from ingest.date_display import format_date
from ingest.models import TranscriptStatus
from search.results import MatchType

LANGUAGE_NAMES = {
    "so": _("Somali"),
    "aa": _("Afar"),
    "ar": _("Arabic"),
    "fr": _("French"),
    "en": _("English"),
}
MATCH_TYPE_LABELS = {
    MatchType.EXACT: _("Exact match"),
    MatchType.VARIANT: _("Other spelling"),
    MatchType.STEM: _("Other form of the word"),
    MatchType.PHONETIC: _("Sounds like your search"),
}


def format_language(code: str) -> str:
    return str(LANGUAGE_NAMES.get(code, code))


def format_match_type(match_type: MatchType) -> str:
    return str(MATCH_TYPE_LABELS[match_type])


def format_transcript_status(status: str) -> str:
    return str(dict(TranscriptStatus.choices).get(status, status))


def format_partial_date(date: str) -> str:
    return format_date(date)


def format_total_duration(seconds: float) -> str:
    if seconds >= 2 * 3600:
        count = round(seconds / 3600)
        return ngettext("%(count)s hour", "%(count)s hours", count) % {"count": f"{count:,}"}
    count = max(round(seconds / 60), 1)
    return ngettext("%(count)s minute", "%(count)s minutes", count) % {"count": count}

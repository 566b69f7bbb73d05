"""Cleans the text that people type, and bounds its length."""

import re
import unicodedata

from django.utils.translation import gettext as _

from ingest.errors import CurationError

# Whitespace, control characters, and the lone surrogates that JSON allows and UTF-8 does not.
SEPARATORS = re.compile(r"[\s\x00-\x1f\x7f\ud800-\udfff]+")


def clean_text(text: str, max_length: int) -> str:
    """Return `text` composed, on one line. Raise CurationError if it has over `max_length` characters."""
    text = unicodedata.normalize("NFC", SEPARATORS.sub(" ", text)).strip()
    if len(text) > max_length:
        raise CurationError(
            _("The text has %(length)d characters, and the limit is %(limit)d.")
            % {"length": len(text), "limit": max_length}
        )
    return text


def split_list(text: str, separators: str) -> list[str]:
    """Return the non-empty items of `text` between any of the characters of `separators`."""
    return [item.strip() for item in re.split(f"[{re.escape(separators)}]", text) if item.strip()]

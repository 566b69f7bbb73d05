"""Folds typed labels, such as headers and month names, so that their spellings compare equal."""

import re
import unicodedata
from functools import lru_cache

# Arabic letters that writers interchange, the tatweel, and the Arabic-Indic digits.
ARABIC_FOLDS = str.maketrans("ةى٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹", "هي01234567890123456789", "ـ")


def fold_characters(text: str) -> str:
    """Remove letter case, diacritics and direction marks."""
    if text.isascii():
        return text.lower()
    characters = unicodedata.normalize("NFKD", text).casefold().translate(ARABIC_FOLDS)
    return "".join(item for item in characters if unicodedata.category(item) not in ("Mn", "Cf"))


@lru_cache(20_000)
def fold_label(text: str) -> str:
    """Also reduce punctuation and spacing to single spaces between words."""
    return " ".join(re.findall(r"[^\W_]+", fold_characters(text)))

"""The fields of the two indexes. Each backend maps the field types to its own."""

from enum import Enum, StrEnum, auto
from functools import cache

from languages import get_analysis_version
from search.query import Scope

# Increment it with any change to the fields or to their terms: indexes of another version are rebuilt.
SCHEMA_VERSION = 3

NGRAM_LENGTH = 5


class IndexName(StrEnum):
    RECORDINGS = "recordings"
    PASSAGES = "passages"


class Level(StrEnum):
    """A form of a text's words. NAME is aligned with WRITTEN; STEM and ROOT with NORMALIZED."""

    WRITTEN = "written"
    NORMALIZED = "normalized"
    NAME = "name"
    STEM = "stem"
    ROOT = "root"


class FieldType(Enum):
    SEQUENCE = auto()  # Space-separated terms, indexed with positions.
    TERMS = auto()  # Space-separated terms, indexed without frequencies.
    VOCABULARY = auto()  # A list of terms that can be enumerated by prefix.
    NGRAMS = auto()  # A string, indexed as its character n-grams.
    KEYWORD = auto()  # A list of values to filter by.
    FACET = auto()  # A list of values to filter by and count.
    INTEGER = auto()
    BYTES = auto()  # Stored only.


TERM_FIELDS = ("series", "person", "genre", "subject", "place")
FACET_FIELDS = ("collection", "language", "speaker", *TERM_FIELDS, "transcript_status", "year")


def format_catalog_access(access_level: str) -> str:
    """Return the `access` value of a catalog copy; see search.records.RecordingRecords."""
    return f"{access_level}/catalog"


@cache
def get_field_name(scope: Scope, level: Level) -> str:
    return f"{scope}_{level}"


_SHARED_FIELDS = {
    "id": FieldType.INTEGER,
    "recording_id": FieldType.INTEGER,
    "recording": FieldType.KEYWORD,  # The public id.
    "access": FieldType.KEYWORD,
    "day": FieldType.INTEGER,  # The proleptic Gregorian ordinal of the earliest date; 0 when unknown.
}

FIELDS = {
    IndexName.RECORDINGS: {
        **_SHARED_FIELDS,
        **dict.fromkeys(FACET_FIELDS, FieldType.FACET),
        **{get_field_name(scope, level): FieldType.SEQUENCE for scope in Scope for level in Level},
        "vocabulary": FieldType.VOCABULARY,  # Metadata words and confidently recognized words.
        "concordance": FieldType.BYTES,  # See search.concordance.
        "text_language": FieldType.FACET,  # The languages of all tiers, under which a query is analyzed.
        "duration": FieldType.INTEGER,  # 0 without speech.
        "newest": FieldType.INTEGER,  # Unique ascending sort keys.
        "oldest": FieldType.INTEGER,
    },
    IndexName.PASSAGES: {
        **_SHARED_FIELDS,
        **dict.fromkeys(FACET_FIELDS, FieldType.KEYWORD),
        "sounds": FieldType.TERMS,  # See search.sounds.
        "roots": FieldType.TERMS,
        "ngrams": FieldType.NGRAMS,
    },
}


def get_index_version() -> str:
    return f"{SCHEMA_VERSION}-{get_analysis_version()}"

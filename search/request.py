"""The parameters of one search."""

import datetime
from dataclasses import dataclass
from enum import StrEnum

DEFAULT_LIMIT = 10
MAX_LIMIT = 1000
MAX_RESULT_WINDOW = 100_000
DEFAULT_HIT_LIMIT = 20
MAX_HIT_LIMIT = 1000


class SortOrder(StrEnum):
    RELEVANCE = "relevance"
    NEWEST = "newest"
    OLDEST = "oldest"


@dataclass(frozen=True, slots=True)
class Filters:
    """A recording must have one of the values of each non-empty tuple. Both dates are inclusive."""

    collection: tuple[str, ...] = ()
    language: tuple[str, ...] = ()
    speaker: tuple[str, ...] = ()
    series: tuple[str, ...] = ()
    person: tuple[str, ...] = ()
    genre: tuple[str, ...] = ()
    subject: tuple[str, ...] = ()
    place: tuple[str, ...] = ()
    transcript_status: tuple[str, ...] = ()
    recording: tuple[str, ...] = ()  # Public ids.
    date_from: datetime.date | None = None
    date_to: datetime.date | None = None


@dataclass(frozen=True, slots=True)
class SearchRequest:
    """An empty `query` lists the recordings that pass `filters`."""

    query: str
    filters: Filters = Filters()
    sort: SortOrder = SortOrder.RELEVANCE
    offset: int = 0
    limit: int = DEFAULT_LIMIT
    hit_limit: int = DEFAULT_HIT_LIMIT  # Hits returned per recording.
    min_confidence: float | None = None  # None selects the default, which depends on the archive's duration.
    require_all_terms: bool = True

"""Filters and sorts recordings by their columns, without the search index."""

import datetime
from dataclasses import dataclass

from django.db.models import F, Q

from ingest.models import Collection, Recording, Term, User
from ingest.models.recording import RecordingQuerySet

MAX_WORD_COUNT = 10
SORT_COLUMNS = {
    "added": "pk",
    "identifier": "identifier",
    "title": "title",
    "date": "earliest_date",
    "duration": "duration",
}


@dataclass(frozen=True, slots=True)
class RecordingFilter:
    """An empty field matches every recording."""

    text: str = ""  # Words of the title or the identifier.
    collection: Collection | None = None
    term: Term | None = None
    assignee: User | None = None
    access: str = ""
    transcript_status: str = ""
    language: str = ""
    is_deleted: bool = False
    deleted_at: datetime.datetime | None = None  # Selects the recordings of one deletion.


def filter_recordings(criteria: RecordingFilter) -> RecordingQuerySet:
    """For librarians: the result includes private recordings."""
    lookups = {
        "collection": criteria.collection,
        "assignees": criteria.assignee,
        "access": criteria.access,
        "transcript_status": criteria.transcript_status,
        "language": criteria.language,
        "deleted_at": criteria.deleted_at,
    }
    recordings = Recording.objects.filter(
        match_words(criteria.text, "title", "identifier"),
        deleted_at__isnull=not criteria.is_deleted,
        **{lookup: value for lookup, value in lookups.items() if value},
    )
    if criteria.term:
        return recordings.filter(pk__in=criteria.term.links.values("recording"))
    return recordings


def sort_recordings(recordings: RecordingQuerySet, sort: str) -> RecordingQuerySet:
    """`sort` is a key of SORT_COLUMNS, with a leading "-" for descending order."""
    column = F(SORT_COLUMNS[sort.removeprefix("-")])
    order = column.desc if sort.startswith("-") else column.asc
    return recordings.order_by(order(nulls_last=True if column.name == "earliest_date" else None), "-pk")


def match_words(text: str, *columns: str) -> Q:
    """Match the rows that have each word of `text` in one of `columns`."""
    condition = Q()
    for word in text.replace("\0", "").split()[:MAX_WORD_COUNT]:
        word = word[:255]
        # SQLite ignores the case of ASCII letters only.
        spellings = {word} if word.isascii() else {word, word.lower(), word.upper(), word.capitalize()}
        lookups = [(f"{column}__icontains", spelling) for column in columns for spelling in sorted(spellings)]
        condition &= Q(*lookups, _connector=Q.OR)
    return condition

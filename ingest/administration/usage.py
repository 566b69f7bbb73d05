"""Counts searches and plays in memory, and writes the counts to the database on a schedule."""

import threading
import unicodedata
from collections import Counter
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from ingest.models import PlayStatistic, QueryStatistic, Recording
from ingest.models.usage import MAX_QUERY_LENGTH

MAX_BUFFERED_QUERIES = 1000  # Distinct queries between two flushes. It bounds the time under the write lock.
MAX_STORED_QUERIES = 20_000


@dataclass(slots=True)
class _UsageBuffer:
    search_counts: Counter[str] = field(default_factory=Counter)
    result_counts: dict[str, int] = field(default_factory=dict)
    play_counts: Counter[int] = field(default_factory=Counter)


_buffer = _UsageBuffer()
_buffer_lock = threading.Lock()


def record_query(text: str, result_count: int) -> None:
    """Count one search by a visitor. It does no I/O."""
    text = " ".join(unicodedata.normalize("NFC", text).lower().split())
    if not 0 < len(text) <= MAX_QUERY_LENGTH or "\0" in text:
        return
    with _buffer_lock:
        if text in _buffer.search_counts or len(_buffer.search_counts) < MAX_BUFFERED_QUERIES:
            _buffer.search_counts[text] += 1
            _buffer.result_counts[text] = result_count


def record_play(recording: Recording) -> None:
    """Count one play by a visitor. It does no I/O."""
    with _buffer_lock:
        _buffer.play_counts[recording.pk] += 1


def flush_usage() -> None:
    """Add this process's buffered counts to the database."""
    global _buffer
    with _buffer_lock:
        buffer, _buffer = _buffer, _UsageBuffer()
    if buffer.search_counts:
        _store_queries(buffer)
    if buffer.play_counts:
        _store_plays(buffer.play_counts)


def get_queries_without_results() -> QuerySet[QueryStatistic]:
    """Return the queries whose latest search found nothing, the most frequent first."""
    return QueryStatistic.objects.filter(result_count=0).order_by(
        "-search_count", "-last_search_date", "text"
    )


@transaction.atomic
def _store_queries(buffer: _UsageBuffer) -> None:
    today = timezone.localdate()
    rows = [QueryStatistic(text=text, last_search_date=today) for text in buffer.search_counts]
    QueryStatistic.objects.bulk_create(rows, ignore_conflicts=True)
    for text, search_count in sorted(buffer.search_counts.items()):
        QueryStatistic.objects.filter(text=text).update(
            search_count=F("search_count") + search_count,
            result_count=buffer.result_counts[text],
            last_search_date=today,
        )
    surplus = QueryStatistic.objects.order_by("-search_count", "-pk")[MAX_STORED_QUERIES:]
    QueryStatistic.objects.filter(pk__in=surplus.values("pk")).delete()


@transaction.atomic
def _store_plays(play_counts: Counter[int]) -> None:
    recording_ids = sorted(Recording.objects.filter(pk__in=play_counts).values_list("pk", flat=True))
    rows = [PlayStatistic(recording_id=pk) for pk in recording_ids]
    PlayStatistic.objects.bulk_create(rows, ignore_conflicts=True)
    for pk in recording_ids:
        PlayStatistic.objects.filter(pk=pk).update(play_count=F("play_count") + play_counts[pk])

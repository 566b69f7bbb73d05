"""Chooses the home page's example searches, and keeps only those that have a hit for a visitor."""

import time
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import lru_cache

from django.conf import settings
from django.db.models import Count, Max, Sum

from ingest.access import VISITOR, get_playable_recordings
from ingest.models import AuditEntry, OutboxEntry, SiteSettings
from ingest.retrieval.searching import search_archive
from ingest.transcripts.corrections import get_speech_passages
from search.errors import BackendError, QueryError
from search.request import SearchRequest

EXAMPLE_COUNT = 6
MAX_CANDIDATE_COUNT = 10
SAMPLED_RECORDING_COUNT = 12
SAMPLED_PASSAGE_COUNT = 50  # Per recording.
MIN_WORD_LENGTH = 7  # Function words are shorter in most of the archive's languages.
CACHE_DURATION = 300  # Seconds.


def list_example_queries(site_settings: SiteSettings) -> list[str]:
    """Use the staff's examples, or else RAADI_EXAMPLE_QUERIES, or else words from recent recordings."""
    lines = [line.strip() for line in site_settings.example_queries.splitlines() if line.strip()]
    try:
        return _select_examples(tuple(lines or settings.EXAMPLE_QUERIES), _read_archive_version())
    except BackendError:
        return []


def _read_archive_version() -> Hashable:
    """It changes as soon as a recording or a passage is withdrawn, so no cached word outlives its source."""
    return (
        *get_playable_recordings(VISITOR).aggregate(Count("pk"), Sum("pk")).values(),
        *AuditEntry.objects.aggregate(Max("pk")).values(),
        OutboxEntry.objects.exists(),
        settings.INDEX_DIRECTORY,
        time.time() // CACHE_DURATION,
    )


@lru_cache(maxsize=4)
def _select_examples(configured_queries: Sequence[str], _archive_version: Hashable) -> list[str]:
    examples: list[str] = []
    for query in (configured_queries or _list_frequent_words())[:MAX_CANDIDATE_COUNT]:
        if len(examples) < EXAMPLE_COUNT and _has_hit(query):
            examples.append(query)
    return examples


def _list_frequent_words() -> list[str]:
    """Rank words by their count in one recording, divided by the number of recordings that have them."""
    recordings = get_playable_recordings(VISITOR).filter(duration__gt=0).order_by("-pk")
    word_counts = []
    for recording in recordings[:SAMPLED_RECORDING_COUNT]:
        texts = get_speech_passages(recording).order_by("start").values_list("text", flat=True)
        words = " ".join(texts[:SAMPLED_PASSAGE_COUNT]).lower().split()
        word_counts.append(Counter(word for word in words if len(word) >= MIN_WORD_LENGTH and word.isalpha()))
    recording_counts = Counter(word for counts in word_counts for word in counts)
    ranked_words = [
        (rank, word)
        for counts in word_counts
        for rank, word in enumerate(sorted(counts, key=lambda word: -counts[word] / recording_counts[word]))
    ]
    # Each recording's best word comes before any recording's second.
    return list(dict.fromkeys(word for _rank, word in sorted(ranked_words, key=lambda pair: pair[0])))


def _has_hit(query: str) -> bool:
    try:
        response = search_archive(SearchRequest(query, limit=3, hit_limit=1), VISITOR)
    except QueryError:
        return False
    return any(result.hits for result in response.results)

"""Reads from the database what the search package matches and displays."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db import connection, models

from asr.posteriors import Posteriors
from ingest.access import Viewer, get_playable_recordings, get_visible_recordings
from ingest.models import HitJudgment, Passage, VocabularyKey
from ingest.models.recording import format_recording_path
from ingest.review.judgments import load_judgments
from ingest.review.vocabulary import load_variants
from ingest.transcripts.packing import unpack_word_columns
from ingest.transcripts.passage_rows import load_alphabets
from search.documents import Candidate, Judgment, PassageText, RecordingSummary

BATCH_SIZE = 5000  # Ids per statement, under SQLite's limit of 32,766 parameters.
SUMMARY_FIELDS = (
    "id",
    "public_id",
    "title",
    "language",
    "access",
    "identifier",
    "description",
    "date",
    "earliest_date",
    "transcript_status",
    "duration",
)
TEXT_COLUMNS = ("id", "tier", "start", "end", "text", "language", "speaker", "letters", "words")
CANDIDATE_COLUMNS = (
    "id",
    "recording_id",
    "start",
    "language",
    "text",
    "alphabet_id",
    "frame_duration",
    "posteriors",
)


@dataclass(frozen=True, slots=True)
class DatabaseLoader:
    """Implements search.documents.ArchiveLoader."""

    viewer: Viewer

    def load_recordings(
        self, recording_ids: Collection[int], *, needs_content: bool
    ) -> dict[int, RecordingSummary]:
        recordings = (get_playable_recordings if needs_content else get_visible_recordings)(self.viewer)
        rows = recordings.filter(pk__in=list(recording_ids)).values(*SUMMARY_FIELDS, "collection__name")
        return {row["id"]: build_summary(row) for row in rows}

    def load_variants(self, query_keys: Collection[str]) -> Mapping[str, Sequence[str]]:
        return load_variants(query_keys) if _has_query_key(VocabularyKey, query_keys) else {}

    def load_judgments(self, query_keys: Collection[str]) -> Sequence[Judgment]:
        return load_judgments(query_keys) if _has_query_key(HitJudgment, query_keys) else []

    def load_passages(self, passage_ids: Collection[int]) -> dict[int, PassageText]:
        return build_passages(_select_rows(Passage, TEXT_COLUMNS, "id", passage_ids))

    def load_candidates(self, passage_ids: Collection[int]) -> list[Candidate]:
        rows = _select_rows(Passage, CANDIDATE_COLUMNS, "id", passage_ids)
        alphabets = load_alphabets() if rows else {}
        candidates = []
        for pk, recording_id, start, language, text, alphabet_id, frame_duration, frames in rows:
            posteriors = Posteriors(alphabets[alphabet_id], frame_duration, frames) if alphabet_id else None
            candidates.append(Candidate(pk, recording_id, start, language, text, posteriors))
        return candidates


def build_summary(row: Mapping[str, Any]) -> RecordingSummary:
    """`row` has SUMMARY_FIELDS and collection__name."""
    return RecordingSummary(
        **{name: row[name] for name in SUMMARY_FIELDS},
        collection=row["collection__name"] or "",
        url=settings.PUBLIC_URL + format_recording_path(row["public_id"]),
    )


def build_passages(rows: Iterable[Sequence[Any]]) -> dict[int, PassageText]:
    """Each row has TEXT_COLUMNS."""
    passages = {}
    for pk, tier, start, end, text, language, speaker, letters, packed_words in rows:
        words, columns = unpack_word_columns(packed_words)
        if not words:  # Untimed text becomes one word that spans the passage.
            words, columns = [text], [(round(start * 1000),), (round(end * 1000),), (1000,)]
        passages[pk] = PassageText(tier, language, speaker, letters, words, *columns)
    return passages


def _has_query_key(model: type[models.Model], query_keys: Collection[str]) -> bool:
    """Few queries have variants or judgments, and this test spares the others two ORM queries."""
    return bool(_select_rows(model, ("id",), "query_key", query_keys))


def _select_rows(
    model: type[models.Model], columns: tuple[str, ...], key_column: str, keys: Collection[Any]
) -> list[tuple[Any, ...]]:
    """The ORM takes several times as long to build the statement as the database takes to answer it."""
    names, sorted_keys = ", ".join(map(connection.ops.quote_name, columns)), sorted(keys)
    rows = []
    with connection.cursor() as cursor:
        for start in range(0, len(sorted_keys), BATCH_SIZE):
            batch = sorted_keys[start : start + BATCH_SIZE]
            condition = f"{key_column} IN ({', '.join(['%s'] * len(batch))})"
            cursor.execute(f"SELECT {names} FROM {model._meta.db_table} WHERE {condition}", batch)
            rows += cursor.fetchall()
    return rows

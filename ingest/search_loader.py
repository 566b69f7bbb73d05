"""Reads from the database what the search package indexes and matches."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db import connection

from asr.posteriors import Posteriors
from ingest.access import Viewer, get_visible_recordings
from ingest.models import Passage, Recording, TermKind
from ingest.packing import unpack_word_columns
from ingest.passages import load_alphabets
from ingest.terms import list_term_names
from search.documents import Candidate, PassageText, RecordingDocument, RecordingSummary

BATCH_SIZE = 5000  # Ids per statement, under SQLite's limit of 32,766 parameters.
TEXT_COLUMNS = ("id", "start", "end", "text", "language", "speaker", "letters", "words")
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

    def load_recordings(self, recording_ids: Collection[int]) -> dict[int, RecordingSummary]:
        recordings = get_visible_recordings(self.viewer).filter(pk__in=list(recording_ids))
        return {
            row.pk: summarize_recording(row)
            for row in recordings.select_related("collection").prefetch_related("term_links__term")
        }

    def load_passages(self, passage_ids: Collection[int]) -> dict[int, PassageText]:
        return _build_passages(_select_passages(TEXT_COLUMNS, passage_ids))

    def load_candidates(self, passage_ids: Collection[int]) -> list[Candidate]:
        rows = _select_passages(CANDIDATE_COLUMNS, passage_ids)
        alphabets = load_alphabets() if rows else {}
        candidates = []
        for pk, recording_id, start, language, text, alphabet_id, frame_duration, frames in rows:
            posteriors = Posteriors(alphabets[alphabet_id], frame_duration, frames) if alphabet_id else None
            candidates.append(Candidate(pk, recording_id, start, language, text, posteriors))
        return candidates


def load_document(recording_id: int) -> RecordingDocument | None:
    recording = (
        Recording.objects.select_related("collection").filter(pk=recording_id, deleted_at=None).first()
    )
    if recording is None:
        return None
    passages = _build_passages(recording.passages.order_by("tier", "start", "pk").values_list(*TEXT_COLUMNS))
    return RecordingDocument(summarize_recording(recording), passages)


def summarize_recording(recording: Recording) -> RecordingSummary:
    return RecordingSummary(
        id=recording.pk,
        public_id=recording.public_id,
        title=recording.title,
        language=recording.language,
        access=str(recording.access),
        url=settings.PUBLIC_URL + recording.get_absolute_url(),
        description=recording.description,
        collection=recording.collection.name if recording.collection else "",
        date=recording.date,
        earliest_date=recording.earliest_date,
        subjects=tuple(list_term_names(recording, TermKind.SUBJECT)),
        transcript_status=str(recording.transcript_status),
        duration=recording.duration,
    )


def _select_passages(columns: tuple[str, ...], passage_ids: Collection[int]) -> list[tuple[Any, ...]]:
    """The ORM takes longer to prepare a thousand parameters than the database takes to answer."""
    names, sorted_ids = ", ".join(map(connection.ops.quote_name, columns)), sorted(passage_ids)
    rows = []
    with connection.cursor() as cursor:
        for start in range(0, len(sorted_ids), BATCH_SIZE):
            batch = sorted_ids[start : start + BATCH_SIZE]
            placeholders = ", ".join(["%s"] * len(batch))
            cursor.execute(
                f"SELECT {names} FROM {Passage._meta.db_table} WHERE id IN ({placeholders})", batch
            )
            rows += cursor.fetchall()
    return rows


def _build_passages(rows: Iterable[tuple[Any, ...]]) -> dict[int, PassageText]:
    passages = {}
    for pk, start, end, text, language, speaker, letters, packed_words in rows:
        words, columns = unpack_word_columns(packed_words)
        if not words:  # Untimed text becomes one word that spans the passage.
            words, columns = [text], [(round(start * 1000),), (round(end * 1000),), (1000,)]
        passages[pk] = PassageText(language, speaker, letters, words, *columns)
    return passages

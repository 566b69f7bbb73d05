"""Reads from the database what the search package indexes and matches."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from django.conf import settings
from django.db import connection

from asr.posteriors import Posteriors
from asr.transcript import Segment
from ingest.access import Viewer, get_visible_recordings
from ingest.models import Passage, Recording
from ingest.passages import load_alphabets, load_segments
from search.documents import Candidate, RecordingDocument, RecordingSummary

BATCH_SIZE = 5000  # Ids per statement, under SQLite's limit of 32,766 parameters.


@dataclass(frozen=True, slots=True)
class DatabaseLoader:
    """Implements search.documents.ArchiveLoader."""

    viewer: Viewer

    def load_recordings(self, recording_ids: Collection[int]) -> dict[int, RecordingSummary]:
        recordings = get_visible_recordings(self.viewer).filter(pk__in=list(recording_ids))
        return {row.pk: summarize_recording(row) for row in recordings.select_related("collection")}

    def load_segments(self, passage_ids: Collection[int]) -> dict[int, Segment]:
        return {
            stored.passage_id: stored.segment
            for batch in _split_batches(passage_ids)
            for stored in load_segments(Passage.objects.filter(pk__in=batch), include_hypotheses=False)
        }

    def load_candidates(self, passage_ids: Collection[int]) -> list[Candidate]:
        rows = []
        # The ORM takes longer to prepare a thousand parameters than the database takes to answer.
        with connection.cursor() as cursor:
            for batch in _split_batches(passage_ids):
                cursor.execute(
                    "SELECT id, recording_id, start, language, text, alphabet_id, frame_duration, posteriors "
                    f"FROM {Passage._meta.db_table} WHERE id IN ({', '.join(['%s'] * len(batch))})",
                    batch,
                )
                rows += cursor.fetchall()
        alphabets = load_alphabets() if rows else {}
        return [
            Candidate(
                pk,
                recording_id,
                start,
                language,
                text,
                alphabet_id and Posteriors(alphabets[alphabet_id], duration, frames),
            )
            for pk, recording_id, start, language, text, alphabet_id, duration, frames in rows
        ]


def load_document(recording_id: int) -> RecordingDocument | None:
    recording = Recording.objects.select_related("collection").filter(pk=recording_id).first()
    if recording is None:
        return None
    stored_segments = load_segments(recording.passages.order_by("index"), include_hypotheses=False)
    passages = {stored.passage_id: stored.segment for stored in stored_segments}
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
        subjects=tuple(recording.subjects),
        transcript_status=str(recording.transcript_status),
        duration=recording.duration,
    )


def _split_batches(ids: Collection[int]) -> Iterator[list[int]]:
    sorted_ids = sorted(ids)
    for start in range(0, len(sorted_ids), BATCH_SIZE):
        yield sorted_ids[start : start + BATCH_SIZE]

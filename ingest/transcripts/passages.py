"""Stores transcript segments as passages, redacting them on write, and loads them back."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet

from asr.alignment.hypotheses import clear_hypotheses, remove_hypotheses
from asr.spans import Span, SpanIndex, get_span, has_overlap
from asr.transcript import Segment
from ingest.models import Passage, PassageState, Recording, Tier
from ingest.models.outbox import record_changes
from ingest.review.progress import update_review_totals
from ingest.transcripts.passage_rows import HYPOTHESIS_FIELDS, SEGMENT_FIELDS, Row, RowCodec
from ingest.transcripts.segment_cutting import cut_segment, redact_segment

DELETION_BATCH_SIZE = 5000  # Ids per statement, under SQLite's limit of 32,766 parameters.


class StoredSegment(NamedTuple):
    passage_id: int
    recording_id: int
    segment: Segment


class CompletePassage(NamedTuple):
    """A passage before redaction, for staff only. One that is not stored yet has `passage_id` 0."""

    passage_id: int
    segment: Segment
    state: str = PassageState.OUTPUT
    revision_id: int | None = None


def append_passages(
    recording: Recording,
    segments: Sequence[Segment],
    tier: Tier = Tier.SPEECH,
    state: str = PassageState.OUTPUT,
) -> None:
    write_passages(recording, [], [CompletePassage(0, segment, state) for segment in segments], tier)


def replace_passages(recording: Recording, segments: Sequence[Segment], tier: Tier = Tier.SPEECH) -> None:
    """Replace all of the tier's output. Corrected passages stay."""
    store_output(recording, segments, tier=tier)


@transaction.atomic
def store_output(
    recording: Recording,
    segments: Sequence[Segment],
    start: float = 0.0,
    end: float = math.inf,
    tier: Tier = Tier.SPEECH,
) -> None:
    """Replace the decoded or supplied output from `start` to `end` with `segments`, around corrections."""
    lock_transcript(recording)
    passages = recording.passages.filter(tier=tier)
    output = passages.filter(Q(end__gt=start) | Q(start__gte=start), state=PassageState.OUTPUT)
    straddles_bound = Q(start__lt=start)
    if math.isfinite(end):
        output = output.filter(start__lt=end)
        straddles_bound |= Q(end__gt=end)
    added = [
        part
        for passage in load_complete_passages(output.filter(straddles_bound))
        for part in cut_segment(passage.segment, [(start, end)])
    ]
    corrections = SpanIndex(passages.exclude(state=PassageState.OUTPUT).values_list("start", "end"))
    added += [
        part for segment in segments for part in cut_segment(segment, corrections.list_candidates(segment))
    ]
    removed_ids = list(output.values_list("pk", flat=True))
    write_passages(recording, removed_ids, [CompletePassage(0, segment) for segment in added], tier)


@transaction.atomic
def write_passages(
    recording: Recording,
    removed_ids: Sequence[int],
    added: Sequence[CompletePassage],
    tier: Tier = Tier.SPEECH,
) -> list[CompletePassage]:
    """Delete `removed_ids` and store `added`, whatever their states. Return `added` with their ids."""
    lock_transcript(recording)
    for offset in range(0, len(removed_ids), DELETION_BATCH_SIZE):
        recording.passages.filter(pk__in=removed_ids[offset : offset + DELETION_BATCH_SIZE]).delete()
    codec, spans = RowCodec(), list_redacted_spans(recording)
    rows = Passage.objects.bulk_create(
        Passage(
            recording_id=recording.pk,
            tier=tier,
            state=passage.state,
            revision_id=passage.revision_id,
            **_build_content(passage, tier, spans, codec),
        )
        for passage in added
    )
    record_changes([recording.pk], keeps_text=not removed_ids, is_content_only=True)
    if tier == Tier.SPEECH:
        update_review_totals(recording)
    return [passage._replace(passage_id=row.pk) for passage, row in zip(added, rows, strict=True)]


@transaction.atomic
def reapply_redactions(recording: Recording) -> None:
    """Rewrite the passages after the recording's redactions changed. They keep their ids."""
    lock_transcript(recording)
    codec, spans = RowCodec(), list_redacted_spans(recording)
    for tier in Tier:
        passages = recording.passages.filter(tier=tier)
        partial_ids = set(passages.filter(complete_segment__isnull=False).values_list("pk", flat=True))
        for passage in load_complete_passages(passages):
            segment = passage.segment
            if passage.passage_id in partial_ids or _has_redacted_part(segment, spans):
                content = _build_content(passage, tier, spans, codec)
                Passage.objects.filter(pk=passage.passage_id).update(**content)
    record_changes([recording.pk], is_content_only=True)


def lock_transcript(recording: Recording) -> None:
    """Serialize the writers of a recording's passages until the transaction ends."""
    list(Recording.objects.select_for_update().filter(pk=recording.pk).values_list("pk"))


def list_redacted_spans(recording: Recording) -> list[Span]:
    return list(recording.redactions.values_list("start", "end"))


def load_segments(passages: QuerySet[Passage], *, include_hypotheses: bool = True) -> list[StoredSegment]:
    """Return the public segments of `passages`, in its order, without building model instances.

    With `include_hypotheses=False` the timed roots and the posteriors are not read.
    """
    codec = RowCodec()
    rows = _read_rows(passages, ("pk", "recording_id"), include_hypotheses)
    return [StoredSegment(row["pk"], row["recording_id"], codec.build_segment(row)) for row in rows]


def load_transcript(
    recording: Recording, tier: Tier = Tier.SPEECH, *, include_hypotheses: bool = False
) -> list[Segment]:
    """Return what may be public. Passages that are wholly redacted or were emptied are omitted."""
    passages = _select_public_passages(recording, tier)
    return [stored.segment for stored in load_segments(passages, include_hypotheses=include_hypotheses)]


def load_time_range(recording: Recording, start: float, end: float, tier: Tier) -> list[Segment]:
    """Return the segments of `load_transcript` that overlap the range, with their hypotheses."""
    passages = _select_public_passages(recording, tier).filter(start__lt=end, end__gt=start)
    return [stored.segment for stored in load_segments(passages)]


def load_complete_passages(
    passages: QuerySet[Passage], *, include_hypotheses: bool = True
) -> list[CompletePassage]:
    """Return `passages` unredacted, in order of time. Only staff may see the result."""
    codec = RowCodec()
    fields = ("pk", "state", "revision_id", "complete_segment")
    return [
        CompletePassage(
            row["pk"],
            codec.read_snapshot(row["complete_segment"], include_hypotheses=include_hypotheses)
            if row["complete_segment"]
            else codec.build_segment(row),
            row["state"],
            row["revision_id"],
        )
        for row in _read_rows(passages.order_by("start", "pk"), fields, include_hypotheses)
    ]


def load_complete_transcript(
    recording: Recording, tier: Tier = Tier.SPEECH, *, include_hypotheses: bool = False
) -> list[Segment]:
    """Return the transcript unredacted. Only staff may see the result."""
    passages = load_complete_passages(
        recording.passages.filter(tier=tier), include_hypotheses=include_hypotheses
    )
    return [
        passage.segment
        for passage in passages
        if passage.segment.text or passage.state == PassageState.OUTPUT
    ]


def _select_public_passages(recording: Recording, tier: Tier) -> QuerySet[Passage]:
    return recording.passages.filter(tier=tier).exclude(text="", letters="").order_by("start", "pk")


def _read_rows(passages: QuerySet[Passage], fields: Sequence[str], include_hypotheses: bool) -> Iterable[Row]:
    return passages.values(*fields, *SEGMENT_FIELDS, *(HYPOTHESIS_FIELDS if include_hypotheses else ()))


def _has_redacted_part(segment: Segment, spans: Sequence[Span]) -> bool:
    return has_overlap(segment, spans) or any(has_overlap(word, spans) for word in segment.words)


def _build_content(passage: CompletePassage, tier: Tier, spans: Sequence[Span], codec: RowCodec) -> Row:
    segment = public_segment = passage.segment
    # Phonetic search must not find the sounds that a person has identified as other words.
    if passage.state == PassageState.REVIEWED or (
        passage.state == PassageState.CORRECTED and not segment.text
    ):
        public_segment = clear_hypotheses(segment)
    elif passage.state == PassageState.CORRECTED:
        typed_spans = [get_span(word) for word in segment.words if word.confidence == 1]
        public_segment = remove_hypotheses(segment, typed_spans)
    if spans:
        public_segment = redact_segment(public_segment, spans, is_speech=tier == Tier.SPEECH)
    is_in_doubt = segment.is_language_uncertain and passage.state == PassageState.OUTPUT
    return codec.build_row(public_segment) | {
        # If the language is wrong, so is every word.
        "error_count": sum(1 if is_in_doubt else 1 - word.confidence for word in segment.words),
        "complete_segment": None if public_segment == segment else codec.build_snapshot(segment),
    }

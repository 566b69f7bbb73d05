"""Saves people's corrections as revisions, and detects conflicting ones."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from asr.alignment.hypotheses import clear_hypotheses
from asr.spans import Span, SpanIndex, get_midpoint, get_span, has_overlap
from asr.transcript import Segment
from ingest.errors import CurationError
from ingest.models import Passage, PassageState, Recording, Revision, RevisionKind, Tier, User
from ingest.models.audit import record_action
from ingest.review.progress import update_review_progress
from ingest.transcripts.corrected_segments import build_corrected_segment
from ingest.transcripts.passage_rows import Row, RowCodec
from ingest.transcripts.passages import (
    CompletePassage,
    list_redacted_spans,
    load_complete_passages,
    lock_transcript,
    write_passages,
)
from ingest.transcripts.segment_cutting import cut_segment, redact_segment
from ingest.transcripts.text_limits import clean_text
from ingest.transcripts.time_ranges import validate_time_range
from languages import get_language

MAX_TEXT_LENGTH = 20_000
MAX_SPEAKER_LENGTH = 255
MAX_SEGMENT_COUNT = 10_000  # Per revision: a replacement throughout a recording of about 20 hours.
LANGUAGE_CODE = re.compile(r"[A-Za-z]{2,8}([-_][A-Za-z0-9]{1,8}){0,3}")


class SegmentEdit(NamedTuple):
    """Empty `text` records that nothing is said. An empty `language` is the recording's."""

    start: float
    end: float
    text: str
    speaker: str = ""
    language: str = ""
    is_reviewed: bool = True


class ConflictError(CurationError):
    """Another revision replaced the passages that an edit was based on. `passages` are the current ones."""

    def __init__(self, passages: Sequence[CompletePassage]) -> None:
        super().__init__(_("Someone else changed this segment in the meantime."))
        self.passages = passages


@transaction.atomic
def save_correction(
    recording: Recording,
    replaced_ids: Collection[int],
    edits: Sequence[SegmentEdit],
    user: User | None,
    *,
    overridden_ids: Collection[int] = (),
    change_id: str = "",
    kind: RevisionKind = RevisionKind.EDIT,
) -> Revision:
    """Replace the passages `replaced_ids` with `edits`: an edit, a split, a merge or an insertion.

    Raise ConflictError if a person replaced one of them first, unless the conflicting passages are in
    `overridden_ids`. A repeated `change_id` changes nothing.
    """
    if not 0 < max(len(edits), len(replaced_ids)) <= MAX_SEGMENT_COUNT:
        raise CurationError(_("A change must have 1 to %(limit)d segments.") % {"limit": MAX_SEGMENT_COUNT})
    typed_segments = [_validate_edit(recording, edit) for edit in edits]
    lock_transcript(recording)
    if change_id and (revision := recording.revisions.filter(change_id=change_id).first()):
        return revision
    spans = [get_span(segment) for segment in typed_segments]
    replaced = load_complete_passages(get_speech_passages(recording).filter(pk__in=replaced_ids))
    others = load_overlapping_passages(recording, spans, excluded_ids=replaced_ids)
    is_stale = len(replaced) < len(set(replaced_ids))
    revised = [passage for passage in others if passage.revision_id or passage.state != PassageState.OUTPUT]
    if is_stale and any(passage.passage_id not in overridden_ids for passage in revised):
        raise ConflictError(revised)
    # Output that arrived during the edit makes room. Supplied segments may overlap by design.
    displaced = [
        passage
        for passage in others
        if is_stale or (passage.state == PassageState.OUTPUT and passage.segment.posteriors)
    ]
    sources = [passage.segment for passage in (*replaced, *displaced)]
    sources.sort(key=get_span)
    redacted_spans = list_redacted_spans(recording)
    source_index = SpanIndex(map(get_span, sources))
    added = [
        CompletePassage(
            0,
            build_corrected_segment(
                segment,
                sources[source_index.locate_candidates(segment)],
                redacted_spans,
                is_reviewed=edit.is_reviewed,
            ),
            PassageState.REVIEWED if edit.is_reviewed else PassageState.CORRECTED,
        )
        for edit, segment in zip(edits, typed_segments, strict=True)
    ]
    _check_redacted_words(sources, [passage.segment for passage in added], redacted_spans)
    return commit_revision(
        recording, [*replaced, *displaced], added + cut_passages(displaced, spans), user, kind, change_id
    )


def commit_revision(
    recording: Recording,
    removed: Sequence[CompletePassage],
    added: Sequence[CompletePassage],
    user: User | None,
    kind: RevisionKind,
    change_id: str = "",
) -> Revision:
    """Call it in a transaction that holds `lock_transcript`."""
    segments = [passage.segment for passage in (*removed, *added)]
    revision = recording.revisions.create(
        author=user,
        kind=kind,
        change_id=change_id,
        start=min((segment.start for segment in segments), default=0.0),
        end=max((segment.end for segment in segments), default=0.0),
        before=build_snapshots(removed),
    )
    added = [passage._replace(revision_id=revision.pk) for passage in added]
    added = write_passages(recording, [passage.passage_id for passage in removed], added)
    # Only `before` is ever restored.
    revision.after = build_snapshots(
        [item._replace(segment=clear_hypotheses(item.segment)) for item in added]
    )
    revision.save(update_fields=["after"])
    update_review_progress(recording)
    record_action(user, "correct_transcript", recording, revision=revision.pk, start=revision.start)
    return revision


def read_snapshots(snapshots: Sequence[Row], *, include_hypotheses: bool = False) -> list[CompletePassage]:
    """Return the passages of a revision's `before` or `after`."""
    codec = RowCodec()
    return [
        CompletePassage(
            snapshot["id"],
            codec.read_snapshot(snapshot, include_hypotheses=include_hypotheses),
            snapshot["state"],
            snapshot["revision_id"],
        )
        for snapshot in snapshots
    ]


def get_speech_passages(recording: Recording) -> QuerySet[Passage]:
    return recording.passages.filter(tier=Tier.SPEECH)


def load_overlapping_passages(
    recording: Recording, spans: Sequence[Span], excluded_ids: Collection[int] = ()
) -> list[CompletePassage]:
    if not spans:
        return []
    index = SpanIndex(spans)
    passages = get_speech_passages(recording).filter(
        start__lt=max(end for _start, end in spans), end__gt=min(start for start, _end in spans)
    )
    return [
        passage
        for passage in load_complete_passages(passages.exclude(pk__in=excluded_ids))
        if has_overlap(passage.segment, index.list_candidates(passage.segment))
    ]


def cut_passages(passages: Sequence[CompletePassage], spans: Sequence[Span]) -> list[CompletePassage]:
    index = SpanIndex(spans)
    return [
        passage._replace(segment=part)
        for passage in passages
        for part in cut_segment(passage.segment, index.list_candidates(passage.segment))
    ]


def _validate_edit(recording: Recording, edit: SegmentEdit) -> Segment:
    start, end = round(edit.start, 3), round(edit.end, 3)
    validate_time_range(recording, start, end)
    if edit.language and not LANGUAGE_CODE.fullmatch(edit.language):
        raise CurationError(
            _("“%(code)s” is not a language code.") % {"code": edit.language[:40]}, "language"
        )
    language_code = get_language(edit.language or recording.language).code
    speaker = clean_text(edit.speaker, MAX_SPEAKER_LENGTH) or None
    return Segment(start, end, clean_text(edit.text, MAX_TEXT_LENGTH), language_code, speaker=speaker)


def _check_redacted_words(before: Sequence[Segment], after: Sequence[Segment], spans: Sequence[Span]) -> None:
    """Refuse times that would publish a withheld word, such as a segment that is shortened past it."""
    if not spans:
        return
    public_before, withheld_before = _count_words(before, spans)
    public_after, withheld_after = _count_words(after, spans)
    if moved_words := (withheld_before - withheld_after) & (public_after - public_before):
        raise CurationError(
            _("This change would move “%(word)s” out of its redaction. Delete the word or adjust the times.")
            % {"word": next(iter(moved_words))}
        )


def _count_words(segments: Sequence[Segment], spans: Sequence[Span]) -> tuple[Counter[str], Counter[str]]:
    """Count the public words, and those whose midpoint is redacted."""
    public_segments = [redact_segment(segment, spans, is_speech=True) for segment in segments]
    return (
        Counter(word.text for segment in public_segments for word in segment.words),
        Counter(
            word.text
            for segment in segments
            for word in segment.words
            if any(start <= get_midpoint(word) < end for start, end in spans)
        ),
    )


def build_snapshots(passages: Sequence[CompletePassage]) -> list[Row]:
    codec = RowCodec()
    return [
        codec.build_snapshot(passage.segment)
        | {"id": passage.passage_id, "state": passage.state, "revision_id": passage.revision_id}
        for passage in passages
    ]

"""Moves a recording's timed text and annotations when its masters change position."""

from django.db import transaction
from django.db.models import F

from asr.transcript import shift_segment
from ingest.models import Chapter, HitJudgment, Passage, Recording, Redaction, Revision, Suggestion
from ingest.review.progress import update_review_totals
from ingest.transcripts.passage_rows import Row, RowCodec
from ingest.transcripts.passages import load_complete_passages, lock_transcript, reapply_redactions


@transaction.atomic
def shift_timeline(
    recording: Recording, start: float, offset: float, target: Recording | None = None
) -> None:
    """Move everything that starts at or after `start` by `offset` seconds, into `target` if it is given.

    Call ingest.transcripts.chapters.mirror_chapters once the recording has its new duration.
    """
    target, codec = target or recording, RowCodec()
    lock_transcript(recording)
    selection = {"recording": recording, "start__gte": start}
    if target == recording:
        # What is said in a redacted range that spans `start` must stay redacted on both sides.
        for redaction in recording.redactions.filter(start__lt=start, end__gt=start):
            recording.redactions.create(start=start, end=redaction.end, reason=redaction.reason)
            recording.redactions.filter(pk=redaction.pk).update(end=start)
    for model in (Redaction, Suggestion, HitJudgment):
        model.objects.filter(**selection).update(
            recording=target, start=F("start") + offset, end=F("end") + offset
        )
    Chapter.objects.filter(**selection).update(recording=target, start=F("start") + offset)
    for revision in list(Revision.objects.filter(**selection)):
        revision.recording, revision.start, revision.end = (
            target,
            revision.start + offset,
            revision.end + offset,
        )
        revision.before = [_shift_snapshot(snapshot, offset, codec) for snapshot in revision.before]
        revision.after = [_shift_snapshot(snapshot, offset, codec) for snapshot in revision.after]
        revision.save()
    for passage in load_complete_passages(Passage.objects.filter(**selection)):
        segment = shift_segment(passage.segment, offset)
        # reapply_redactions derives the public columns of every row that has a complete segment.
        Passage.objects.filter(pk=passage.passage_id).update(
            recording=target, start=segment.start, complete_segment=codec.build_snapshot(segment)
        )
    for changed_recording in {recording, target}:
        reapply_redactions(changed_recording)
        update_review_totals(changed_recording)


def _shift_snapshot(snapshot: Row, offset: float, codec: RowCodec) -> Row:
    return snapshot | codec.build_snapshot(shift_segment(codec.read_snapshot(snapshot), offset))

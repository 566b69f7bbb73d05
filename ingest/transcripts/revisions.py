"""Compares and restores the revisions of a transcript."""

from typing import NamedTuple

from django.db import transaction
from rapidfuzz.distance import Indel

from asr.spans import get_span
from ingest.models import Revision, RevisionKind, User
from ingest.transcripts.corrections import (
    commit_revision,
    cut_passages,
    load_overlapping_passages,
    read_snapshots,
)
from ingest.transcripts.passages import lock_transcript


class TextDifference(NamedTuple):
    """A run of words that is either `unchanged`, or `removed` and `added`."""

    unchanged: str = ""
    removed: str = ""
    added: str = ""


def compare_texts(before: str, after: str) -> list[TextDifference]:
    old_words, new_words = before.split(), after.split()
    differences: list[TextDifference] = []
    for tag, old_start, old_end, new_start, new_end in Indel.opcodes(old_words, new_words).as_list():
        old_text, new_text = " ".join(old_words[old_start:old_end]), " ".join(new_words[new_start:new_end])
        if tag == "equal":
            differences.append(TextDifference(old_text))
            continue
        previous = differences.pop() if differences and not differences[-1].unchanged else TextDifference()
        differences.append(
            TextDifference(
                "", f"{previous.removed} {old_text}".strip(), f"{previous.added} {new_text}".strip()
            )
        )
    return differences


@transaction.atomic
def restore_revision(revision: Revision, user: User | None) -> Revision:
    """Bring back the segments that `revision` replaced, as a new revision. Other times keep later edits."""
    recording = revision.recording
    lock_transcript(recording)
    restored = read_snapshots(revision.before, include_hypotheses=True)
    spans = [get_span(passage.segment) for passage in (*restored, *read_snapshots(revision.after))]
    # Ids only grow, so the revision left any older passage alone, such as an overlapping speaker's.
    first_id = min((snapshot["id"] for snapshot in revision.after), default=0)
    removed = [
        passage for passage in load_overlapping_passages(recording, spans) if passage.passage_id >= first_id
    ]
    return commit_revision(
        recording, removed, restored + cut_passages(removed, spans), user, RevisionKind.RESTORATION
    )

"""Converts a recording's unredacted passages and their revisions to the JSON of a bag, and back."""

from bisect import bisect_left
from typing import Any

from asr.alphabet import Alphabet
from ingest.models import PassageState, Recording, Revision, Tier
from ingest.preservation.bag_rows import RowSerializer, build_row
from ingest.transcripts.corrections import build_snapshots
from ingest.transcripts.passage_rows import Row, RowCodec, load_alphabets
from ingest.transcripts.passages import CompletePassage, load_complete_passages, write_passages

STORED_TIERS = (Tier.SPEECH, Tier.TRANSLATION)  # The chapter tier is derived from the chapters.


def serialize_passages(recording: Recording, serializer: RowSerializer) -> dict[str, Any]:
    """The ids are those of this archive. They only link the parts of the result, and order the passages."""
    tiers = {
        tier.value: build_snapshots(load_complete_passages(recording.passages.filter(tier=tier)))
        for tier in STORED_TIERS
    }
    revisions = {row.pk: serializer.serialize_row(row) for row in recording.revisions.order_by("pk")}
    alphabets = {pk: [item.letters, item.aliases] for pk, item in load_alphabets().items()}
    return {"tiers": tiers, "revisions": revisions, "alphabets": alphabets}


def restore_passages(recording: Recording, content: dict[str, Any]) -> None:
    """Store the redactions first, so that they apply to these passages as they are written."""
    codec = RowCodec()
    alphabet_ids = {
        int(pk): codec.store_alphabet(Alphabet(tuple(letters), tuple(map(tuple, aliases))))
        for pk, (letters, aliases) in content["alphabets"].items()
    }
    revisions = {
        int(pk): build_row(Revision, row, recording=recording) for pk, row in content["revisions"].items()
    }
    Revision.objects.bulk_create(revisions.values())

    def convert_ids(snapshot: Row) -> Row:
        revision = revisions.get(snapshot["revision_id"])
        alphabet_id = snapshot["alphabet_id"] and alphabet_ids[snapshot["alphabet_id"]]
        return snapshot | {"alphabet_id": alphabet_id, "revision_id": revision and revision.pk}

    def write_tier(tier: Tier) -> dict[int, int]:
        snapshots = sorted(map(convert_ids, content["tiers"][tier]), key=lambda snapshot: snapshot["id"])
        passages = [
            CompletePassage(0, codec.read_snapshot(item), PassageState(item["state"]), item["revision_id"])
            for item in snapshots
        ]
        written = write_passages(recording, [], passages, tier)
        return {item["id"]: passage.passage_id for item, passage in zip(snapshots, written, strict=True)}

    write_tier(Tier.TRANSLATION)
    passage_ids = write_tier(Tier.SPEECH)
    # Restoring a revision compares passage ids by age, so a replaced passage's id keeps its rank.
    old_ids, new_ids = list(passage_ids), [*passage_ids.values(), max(passage_ids.values(), default=0) + 1]
    for revision in revisions.values():
        revision.before, revision.after = (
            [convert_ids(item) | {"id": new_ids[bisect_left(old_ids, item["id"])]} for item in snapshots]
            for snapshots in (revision.before, revision.after)
        )
        revision.save(update_fields=["before", "after"])

import pytest
from django.db import transaction

from ingest.models import Access, OutboxEntry, Recording
from ingest.transcripts.passages import append_passages, replace_passages
from tests.ingest.factories import build_segment, create_recording

CHANGES = {
    "save": lambda recording: recording.save(),
    "update": lambda recording: Recording.objects.filter(access=Access.PUBLIC).update(access=Access.PRIVATE),
    "delete": lambda recording: recording.delete(),
    "bulk delete": lambda recording: Recording.objects.all().delete(),
    "save collection": lambda recording: recording.collection.save(),
    "append passages": lambda recording: append_passages(recording, [build_segment("roob")]),
    "remove passages": lambda recording: replace_passages(recording, []),
}


@pytest.mark.parametrize("apply_change", CHANGES.values(), ids=CHANGES)
def test_every_change_writes_an_outbox_entry_in_its_transaction(archive, apply_change):
    recording = create_recording("abaar", collection="Wararka")
    recording_id = recording.pk
    OutboxEntry.objects.all().delete()

    with transaction.atomic():
        apply_change(recording)
        assert set(OutboxEntry.objects.values_list("recording_id", flat=True)) == {recording_id}
        transaction.set_rollback(True)

    assert not OutboxEntry.objects.exists()

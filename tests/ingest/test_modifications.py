import datetime

import pytest
from django.db import transaction
from django.utils import timezone

from ingest.administration.deletion import delete_recordings, restore_recordings
from ingest.administration.publishing import lift_embargoes, set_access
from ingest.description.cataloging import apply_metadata, create_recordings
from ingest.description.headings import save_heading
from ingest.description.metadata import Metadata
from ingest.models import Access, Chapter, Modification, Term
from ingest.modifications import get_public_modifications
from ingest.retrieval.indexing import rebuild_index
from ingest.transcripts.chapters import replace_chapters
from ingest.transcripts.passages import append_passages
from ingest.transcripts.redactions import add_redaction
from tests.ingest.clock import Clock
from tests.ingest.factories import build_segment, create_recording

pytestmark = pytest.mark.usefixtures("archive")


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch)


def rename_heading(heading):
    heading.name += " cusub"
    save_heading(heading, None)


def embargo_recording(recording):
    set_access([recording], Access.EMBARGOED, None, timezone.localdate() + datetime.timedelta(days=2))


METADATA_EDITS = [
    lambda recording: apply_metadata(recording, Metadata(title="Cusub"), None),
    lambda recording: apply_metadata(recording, Metadata(places=("Dikhil",)), None),
    lambda recording: rename_heading(recording.collection),
    lambda recording: rename_heading(Term.objects.get(kind="subject")),
]
CONTENT_EDITS = [
    lambda recording: append_passages(recording, [build_segment("roob", 0.5)]),
    lambda recording: replace_chapters(recording, [Chapter(start=0.0, title="Hordhac")]),
    lambda recording: add_redaction(recording, 0.0, 0.4),
]
WITHDRAWALS = {
    "private": lambda recording: set_access([recording], Access.PRIVATE),
    "embargoed": embargo_recording,
    "deleted": lambda recording: delete_recordings([recording], None),
}


def create_described_recording(**fields):
    return create_recording("xalay", collection="Wararka", subjects=["Cimilo"], **fields)


def get_withdrawals():
    return Modification.objects.filter(is_withdrawn=True)


def read_times(recording):
    return Modification.objects.values_list("modified_at", "public_modified_at").get(pk=recording.pk)


def test_each_edit_stamps_a_public_recording_and_no_other(clock):
    recording, other = create_described_recording(), create_recording("roob")
    creation_time = clock.time
    for edit_recording in METADATA_EDITS + CONTENT_EDITS:
        clock.advance_time()
        edit_recording(recording)
        assert read_times(recording) == (clock.time, clock.time)
    assert read_times(other) == (creation_time, creation_time)


@pytest.mark.parametrize("withdrawal", WITHDRAWALS)
def test_edits_after_a_withdrawal_do_not_change_its_public_time(clock, withdrawal):
    recording = create_described_recording()
    withdrawal_time = clock.advance_time()
    WITHDRAWALS[withdrawal](recording)
    for edit_recording in METADATA_EDITS + CONTENT_EDITS:
        clock.advance_time()
        edit_recording(recording)
        assert read_times(recording) == (clock.time, withdrawal_time)
    assert get_withdrawals().get().public_id == recording.public_id

    clock.advance_time()
    restore_recordings([recording], None)
    set_access([recording], Access.PUBLIC)
    assert read_times(recording) == (clock.time, clock.time) and not get_withdrawals()


def test_a_catalog_only_record_does_not_reveal_edits_of_its_content(clock):
    recording, creation_time = create_described_recording(access=Access.CATALOG_ONLY), clock.time
    for edit_recording in CONTENT_EDITS:
        clock.advance_time()
        edit_recording(recording)
        assert read_times(recording) == (clock.time, creation_time)


def test_a_recording_that_was_never_public_has_no_public_row(clock):
    [recording] = create_recordings([Metadata(title="Sir")], None)
    assert read_times(recording) == (clock.time, None)
    for withdraw_recording in WITHDRAWALS.values():
        withdraw_recording(recording)
    recording.delete()
    assert not get_public_modifications() and not get_withdrawals()


def test_the_end_of_an_embargo_is_a_public_change(clock):
    recording = create_recording("xalay", access=Access.PRIVATE)
    embargo_recording(recording)
    clock.advance_time(days=3)
    lift_embargoes()
    assert read_times(recording) == (clock.time, clock.time)


def test_a_slow_transaction_is_stamped_with_its_commit_time(clock):
    recording = create_recording("xalay")
    clock.advance_time()
    with transaction.atomic():
        apply_metadata(recording, Metadata(title="Cusub"), None)
        commit_time = clock.advance_time()
    assert read_times(recording) == (commit_time, commit_time)


def test_reindexing_is_not_a_change(clock):
    recording, creation_time = create_recording("xalay"), clock.time
    clock.advance_time()
    rebuild_index()
    assert read_times(recording) == (creation_time, creation_time)

from datetime import timedelta

import pytest
from django.utils import timezone

from ingest.access import VISITOR, get_playable_recordings
from ingest.administration.deletion import delete_recordings
from ingest.administration.publishing import lift_embargoes, resolve_recording, set_access
from ingest.errors import ArchiveError
from ingest.jobs.schedule import TASK_INTERVALS
from ingest.models import Access, AuditEntry, Recording
from ingest.retrieval.indexing import drain_outbox
from ingest.retrieval.searching import search_archive
from search.request import SearchRequest
from tests.ingest.factories import create_recording

pytestmark = pytest.mark.usefixtures("archive")


def test_embargo_ends_on_its_date():
    today = timezone.localdate()
    due = create_recording("kalluun", access=Access.EMBARGOED, embargo_until=today)
    create_recording("kalluun", access=Access.EMBARGOED, embargo_until=today + timedelta(days=1))
    create_recording("kalluun", access=Access.PRIVATE, embargo_until=today)
    assert list(get_playable_recordings(VISITOR)) == [due]

    assert lift_embargoes in TASK_INTERVALS
    lift_embargoes()
    drain_outbox()

    results = search_archive(SearchRequest("kalluun"), VISITOR).results
    assert [result.recording.public_id for result in results] == [due.public_id]
    assert list(AuditEntry.objects.values_list("action", "recording")) == [("lift_embargo", due.pk)]


@pytest.mark.parametrize("day_offset", [None, 0, -365])
def test_embargo_needs_a_future_date(day_offset):
    recording = create_recording(access=Access.PRIVATE)
    date = None if day_offset is None else timezone.localdate() + timedelta(days=day_offset)
    with pytest.raises(ArchiveError, match="future"):
        set_access([recording], Access.EMBARGOED, None, date)


def test_stale_instance_is_still_unpublished():
    recording = create_recording(access=Access.PRIVATE)
    Recording.objects.update(access=Access.PUBLIC)
    assert set_access([recording], Access.PRIVATE) == 1
    assert AuditEntry.objects.get().details == {"changes": {"access": ["public", "private"]}}


def test_commands_refuse_a_deleted_recording():
    recording = create_recording()
    delete_recordings([recording], None)
    with pytest.raises(ArchiveError, match="is deleted"):
        resolve_recording(recording.public_id)

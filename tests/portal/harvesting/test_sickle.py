"""Harvests a running server with Sickle, a third-party OAI-PMH client."""

import random
from collections import Counter

import pytest
from sickle import Sickle

from ingest.administration.deletion import delete_recordings
from ingest.administration.publishing import set_access
from ingest.description.cataloging import apply_metadata, create_recordings
from ingest.description.metadata import Metadata
from ingest.models import Access
from tests.portal.browser.conftest import portal_url, server  # noqa: F401

pytestmark = pytest.mark.service

RECORD_COUNT = 5000


def get_public_id(record):
    return record.header.identifier.rpartition(":")[2]


def test_sickle_harvests_each_record_once_during_edits_and_then_catches_up(portal_url):  # noqa: F811
    descriptions = [
        Metadata(title=f"Cajalad {index}", collection=f"Ururin {index % 7}", subjects=("Cimilo",))
        for index in range(RECORD_COUNT + 100)
    ]
    recordings = create_recordings(descriptions, None)
    public, private = recordings[:RECORD_COUNT], recordings[RECORD_COUNT:]
    set_access(public, Access.PUBLIC)
    expected_titles = {recording.public_id: recording.title for recording in public}
    unedited = random.Random(1).sample(public, 200)
    sickle, counts, titles = Sickle(f"{portal_url}/oai", timeout=60), Counter(), {}
    records = sickle.ListRecords(metadataPrefix="oai_dc", **{"from": sickle.Identify().earliestDatestamp})
    start_time = records.oai_response.xml.findtext("{*}responseDate")

    def store_record(record):
        titles[get_public_id(record)] = None if record.deleted else record.metadata["title"][0]

    for index, record in enumerate(records):
        counts[get_public_id(record)] += 1
        store_record(record)
        if index % 100 == 25:  # The edited records are on both sides of the cursor.
            retitled, unpublished, deleted = (unedited.pop() for _index in range(3))
            apply_metadata(retitled, Metadata(title="Cusub", collection="Kale"), None)
            set_access([unpublished], Access.PRIVATE)
            delete_recordings([deleted], None)
            apply_metadata(private.pop(), Metadata(title="Sir"), None)
            expected_titles |= {
                retitled.public_id: "Cusub",
                unpublished.public_id: None,
                deleted.public_id: None,
            }

    assert counts == dict.fromkeys(expected_titles, 1) and len(counts) == RECORD_COUNT
    assert titles != expected_titles
    for record in sickle.ListRecords(metadataPrefix="oai_dc", **{"from": start_time}):
        store_record(record)
    assert titles == expected_titles
    assert len(list(sickle.ListSets())) == 8

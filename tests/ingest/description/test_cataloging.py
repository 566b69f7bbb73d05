from dataclasses import replace

import pytest

from ingest.description.cataloging import (
    apply_metadata,
    apply_metadata_in_bulk,
    create_recordings,
    fill_empty_metadata,
    read_metadata,
)
from ingest.description.metadata import Metadata, Person
from ingest.errors import MetadataError
from ingest.models import Access, AuditEntry, OutboxEntry, Recording, TranscriptStatus
from tests.ingest.factories import create_recording

pytestmark = pytest.mark.django_db

COMPLETE_METADATA = Metadata(
    identifier="K7-0412",
    title="Gabay",
    other_titles={"fr": "Poème", "ar": "قصيدة"},
    description="First paragraph.\n\nSecond paragraph.",
    collection="RTD",
    series=("Suugaan",),
    people=(Person("Maxamed (Hadraawi)", "poet"), Person("Aamina"), Person("Cali", "sound engineer")),
    genres=("gabay",),
    subjects=("drought; famine", "camels"),
    places=("Djibouti", "Dikhil"),
    language="so",
    other_languages=("aa", "fr"),
    date="1977/1978",
    rights="=RTD",
    source_carrier="Cassette",
    extra_fields={"Shelf": "12", "Date": "-"},
)


def test_applied_metadata_reads_back_and_is_audited_once():
    recording = create_recording()
    OutboxEntry.objects.all().delete()

    assert "people" in apply_metadata(recording, COMPLETE_METADATA, None)
    assert apply_metadata(recording, COMPLETE_METADATA, None) == []

    assert read_metadata(recording) == COMPLETE_METADATA
    assert AuditEntry.objects.get().details["changes"]["title"] == ["Warka", "Gabay"]
    assert OutboxEntry.objects.count() == 1
    stored = Recording.objects.get()
    assert (str(stored.earliest_date), str(stored.latest_date)) == ("1977-01-01", "1978-12-31")


def test_an_unstated_field_stays_and_an_empty_one_is_cleared():
    [recording] = create_recordings([COMPLETE_METADATA], None)

    apply_metadata(recording, Metadata(collection="", places=(), date=""), None)

    assert read_metadata(recording) == replace(COMPLETE_METADATA, collection="", places=(), date="")
    assert (recording.access, recording.transcript_status) == (Access.PRIVATE, TranscriptStatus.NOT_DIGITIZED)
    assert Recording.objects.get().earliest_date is None


def test_values_are_normalized():
    typed = Metadata(title=" A \n b\0", language="Arabe", date="vers 1977", people=(Person("Cali", "Poète"),))

    stored = read_metadata(create_recordings([typed], None)[0])

    assert (stored.title, stored.language, stored.date) == ("A b", "ar", "1977~")
    assert stored.people == (Person("Cali", "poet"),)


@pytest.mark.parametrize(
    "values", [{"title": " "}, {"date": "03/04/1978"}, {"language": "Elvish"}, {"subjects": ("x" * 256,)}]
)
def test_an_invalid_value_names_its_field_and_stores_nothing(values):
    edits = [(create_recording(), Metadata(title="New")), (create_recording(), Metadata(**values))]

    with pytest.raises(MetadataError) as raised:
        apply_metadata_in_bulk(edits, None)

    assert [raised.value.field_name] == list(values)
    assert not Recording.objects.filter(title="New").exists()


def test_filling_keeps_stored_values_and_drops_invalid_ones():
    recording = create_recording(description="Curated")

    changed = fill_empty_metadata(recording, Metadata(description="Tag", date="soon", genres=("hees",)))

    assert changed == ["genres"]

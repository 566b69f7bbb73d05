import pytest

from ingest.administration.deletion import delete_recordings
from ingest.description import headings
from ingest.description.cataloging import apply_metadata, read_metadata
from ingest.description.metadata import Metadata, Person
from ingest.errors import ArchiveError
from ingest.models import AuditEntry, Collection, OutboxEntry, Term
from tests.ingest.factories import create_recording

pytestmark = pytest.mark.django_db


def list_duplicate_names(kind, names):
    terms = {Term.objects.create(kind=kind, name=name).pk: name for name in names}
    return [{terms[pk] for pk in group} for group in headings.find_duplicates(kind)]


def test_merging_people_keeps_each_role_once():
    first, second = create_recording(), create_recording()
    people = (Person("Maxamed", "poet"), Person("Mohamed", "poet"), Person("Mohamed", "singer"))
    apply_metadata(first, Metadata(people=people), None)
    apply_metadata(second, Metadata(people=people[1:2]), None)
    OutboxEntry.objects.all().delete()

    headings.merge_headings(Term.objects.get(name="Maxamed"), list(Term.objects.all()), None)

    assert read_metadata(first).people == (Person("Maxamed", "poet"), Person("Maxamed", "singer"))
    assert read_metadata(second).people == (Person("Maxamed", "poet"),)
    assert Term.objects.count() == 1
    assert set(OutboxEntry.objects.values_list("recording_id", flat=True)) == {first.pk, second.pk}
    assert AuditEntry.objects.filter(recording=second).last().details == {
        "changes": {"people": ["Mohamed", "Maxamed"]}
    }


def test_merging_collections_keeps_descriptions_and_deleted_recordings():
    target = Collection.objects.create(name="Radio", description="News.")
    source = Collection.objects.create(name="radio", description="Poetry.")
    recording = create_recording(collection="radio")
    delete_recordings([recording], None)
    assert headings.count_recordings("collection", [source.pk]) == {source.pk: 0}
    with pytest.raises(ArchiveError, match="Merge it"):
        headings.delete_heading(source, None)

    headings.merge_headings(target, [source], None)

    assert read_metadata(recording).collection == "Radio"
    assert Collection.objects.get().description == "News.\n\nPoetry."


def test_renaming_reindexes_and_refuses_an_existing_name():
    recording = create_recording(subjects=["Abaar", "Roob"])
    OutboxEntry.objects.all().delete()
    term = Term.objects.get(name="Abaar")
    term.name = "Drought"
    headings.save_heading(term, None)
    assert OutboxEntry.objects.get().recording_id == recording.pk

    term.name = " Roob "
    with pytest.raises(ArchiveError, match="merge"):
        headings.save_heading(term, None)


def test_people_are_duplicates_across_spellings_and_word_order():
    spellings = {"Maxamed Cali", "Mohamed Ali", "ALI, Mohammed", "محمد علي"}
    assert list_duplicate_names("person", [*spellings, "Xasan Cali", "Speaker 1", "Speaker 2"]) == [spellings]


def test_subjects_are_duplicates_by_spelling_only():
    names = ["Sécheresse", "secheresse.", "Baad", "Bad"]
    assert list_duplicate_names("subject", names) == [{"Sécheresse", "secheresse."}]

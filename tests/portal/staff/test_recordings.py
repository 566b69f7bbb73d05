import io
from datetime import timedelta

import openpyxl
import pytest
from django.utils import timezone
from django.utils.translation import gettext

from ingest.description.cataloging import apply_metadata, read_metadata
from ingest.description.metadata import Metadata, Person
from ingest.models import Access, AuditEntry, Job, Recording, Term, TranscriptStatus
from tests.ingest.factories import create_recording
from tests.portal.staff.forms import submit_form
from tests.portal.tones import attach_audio

TABLE_PATH = "/staff/recordings/"
COMPLETE_METADATA = Metadata(
    identifier="K7-12",
    title='Gabay <b>"1"</b>',
    other_titles={"fr": "Poème", "ar": "قصيدة"},
    description="Two\nlines",
    collection="Radio",
    series=("Suugaan",),
    people=(Person("Cali, Xasan", "poet"), Person("Aamina", "drummer"), Person("Xaawo")),
    genres=("Gabay",),
    subjects=("Geel", "Roob; abaar"),
    places=("Dikhil",),
    language="sw",
    other_languages=("aa",),
    date="197X",
    rights="CC BY",
    source_carrier="Cassette",
    extra_fields={"Notes": "Side A\nSide B"},
)


@pytest.fixture
def client(librarian_client):
    return librarian_client


def list_titles(client, **parameters):
    return [recording.title for recording in client.get(TABLE_PATH, parameters).context["recordings"]]


def open_recording(client, recording):
    return client.get(f"{TABLE_PATH}{recording.public_id}/")


def run_bulk_action(client, label, recordings, **fields):
    selected = [recording.public_id for recording in recordings]
    return submit_form(
        client, submit_form(client, client.get(TABLE_PATH), label, selected=selected), label, **fields
    )


def test_table_filters_and_sorts(client):
    school = create_recording(
        title="École du soir", identifier="K7-1", date="1980", subjects=["Dugsi"], language="fr"
    )
    news = create_recording(title="Warka 100%", collection="Radio", access=Access.PRIVATE, date="1977")
    create_recording(title="Sheeko", transcript_status=TranscriptStatus.FAILED)
    client.user.assigned_recordings.add(news)

    assert list_titles(client) == list_titles(client, sort="nonsense") == ["Sheeko", news.title, school.title]
    assert list_titles(client, sort="date") == [news.title, school.title, "Sheeko"]
    assert list_titles(client, sort="-date") == [school.title, news.title, "Sheeko"]
    for parameters in (
        {"text": "SOIR école"},
        {"text": "k7-"},
        {"language": "fr"},
        {"term": Term.objects.get().pk},
    ):
        assert list_titles(client, **parameters) == [school.title]
    for parameters in (
        {"text": "%"},
        {"access": "private"},
        {"collection": news.collection_id},
        {"assignee": client.user.pk},
    ):
        assert list_titles(client, **parameters) == [news.title]
    assert list_titles(client, transcript_status="failed") == ["Sheeko"]
    for parameters in ({"collection": "x"}, {"term": "9" * 30}, {"text": "\0"}, {"is_deleted": "1"}):
        assert list_titles(client, **parameters) == []


def test_bulk_publish_keeps_embargoes_and_catalog_only(client):
    end_date = timezone.localdate() + timedelta(days=9)
    recordings = [
        create_recording(access=Access.PRIVATE),
        create_recording(access=Access.CATALOG_ONLY),
        create_recording(access=Access.EMBARGOED, embargo_until=end_date),
    ]
    create_recording(access=Access.PRIVATE)

    assert "1 recording is updated" in run_bulk_action(client, "Publish", recordings).text
    states = Recording.objects.order_by("pk").values_list("access", flat=True)
    assert list(states) == ["public", "catalog_only", "embargoed", "private"]
    assert AuditEntry.objects.get().user == client.user


def test_action_on_all_matches_is_confirmed_again_when_they_change(client):
    create_recording(title="Warka 1", access=Access.PRIVATE)
    create_recording(title="Sheeko", access=Access.PRIVATE)
    confirmation = submit_form(client, client.get(TABLE_PATH, {"text": "warka"}), "Publish", scope="all")
    create_recording(title="Warka 2", access=Access.PRIVATE)

    confirmation = submit_form(client, confirmation, "Publish")
    assert "has changed" in confirmation.text
    assert list_titles(client, access="public") == []

    submit_form(client, confirmation, "Publish")
    assert list_titles(client, access="public") == ["Warka 2", "Warka 1"]


@pytest.mark.parametrize(
    ("field_name", "operation", "value", "expected"),
    [
        ("subjects", "add", "Roob", [("Geel", "Roob"), ("Roob",)]),
        ("subjects", "replace", "Roob", [("Roob",), ("Roob",)]),
        ("subjects", "replace", "", [(), ()]),
        ("subjects", "remove", "Geel", [(), ()]),
        ("people", "add", "Cali", [(Person("Cali", "poet"),), (Person("Cali"),)]),
        ("people", "remove", "Cali", [(), ()]),
        ("date", "add", "4 mars 1978", ["1977", "1978-03-04"]),
        ("date", "replace", "03/04/1978", ["1977", ""]),
        ("date", "remove", "1977", ["", ""]),
    ],
)
def test_bulk_edit_changes_one_field(client, field_name, operation, value, expected):
    recordings = [create_recording(date="1977", subjects=["Geel"]), create_recording()]
    apply_metadata(recordings[0], Metadata(people=(Person("Cali", "poet"),)), None)

    run_bulk_action(
        client, "Edit a field", recordings, field_name=field_name, operation=operation, value=value
    )

    assert [getattr(read_metadata(recording), field_name) for recording in recordings] == expected


def test_bulk_move_and_assignment(client, transcriber_client):
    recording = create_recording(title="Sirta", access=Access.PRIVATE)
    assignee = transcriber_client.user.pk
    run_bulk_action(client, "Move to a collection", [recording], collection="Radio")
    run_bulk_action(client, "Assign", [recording], assignee=assignee)
    assert read_metadata(recording).collection == "Radio"
    assert "Sirta" in transcriber_client.get("/staff/assignments/").text

    submit_form(client, open_recording(client, recording), "End the assignment")
    assert "Sirta" not in transcriber_client.get("/staff/assignments/").text


def test_undo_restores_only_the_last_deletion(client):
    earlier, later = create_recording(title="Earlier"), create_recording("geel", title="Later")
    run_bulk_action(client, "Delete", [earlier])
    response = run_bulk_action(client, "Delete", [later])
    assert list_titles(client) == []

    submit_form(client, response, "Undo")
    assert (list_titles(client), list_titles(client, is_deleted=1)) == (["Later"], ["Earlier"])
    assert later.passages.get().text == "geel"

    submit_form(client, open_recording(client, earlier), "Restore")
    assert list_titles(client, access="public") == ["Later", "Earlier"]


def test_access_form_reports_a_missing_embargo_date(client):
    recording = create_recording()
    response = submit_form(client, open_recording(client, recording), "Save access", access="embargoed")
    assert "needs an end date in the future" in response.text

    response = submit_form(client, response, "Set access", embargo_until="2999-01-31", allows_download="True")
    recording = response.context["recording"]
    assert (recording.access, str(recording.embargo_until), recording.allows_download) == (
        "embargoed",
        "2999-01-31",
        True,
    )


@pytest.mark.parametrize("prefix", ["", "/ar"])
def test_saving_an_untouched_form_changes_nothing(client, prefix):
    recording = create_recording(transcript_status=TranscriptStatus.NOT_DIGITIZED)
    apply_metadata(recording, COMPLETE_METADATA, None)
    page = client.get(f"{prefix}{TABLE_PATH}{recording.public_id}/")
    assert '<b>"1"</b>' not in page.text

    # Without checksums, each field is compared with the stored value.
    response = submit_form(client, page, gettext("Save record"), checksums="")

    assert response.redirect_chain
    assert read_metadata(recording) == COMPLETE_METADATA


def test_record_is_created_without_audio(client):
    page = client.get(f"{TABLE_PATH}new/")
    response = submit_form(
        client, page, "Save record", title="Heeso", date="03/04/1978", people__0="Cali", people__1="Poet"
    )
    assert "This date is unclear" in response.text

    submit_form(client, response, "Save record", date="3 April 1978")

    recording = Recording.objects.get()
    assert (recording.access, recording.transcript_status, recording.date) == (
        "private",
        "not_digitized",
        "1978-04-03",
    )
    assert read_metadata(recording).people == (Person("Cali", "poet"),)


def test_concurrent_edits_merge_by_field_and_conflict_within_one(client):
    recording = create_recording()
    page = open_recording(client, recording)
    apply_metadata(recording, Metadata(title="Colleague", rights="CC0"), None)

    response = submit_form(client, page, "Save record", title="Mine", description="Text")
    assert "just changed this to “Colleague”" in response.text
    assert read_metadata(recording).title == "Colleague"

    response = submit_form(client, response, "Save record")
    metadata = read_metadata(recording)
    assert (metadata.title, metadata.description, metadata.rights) == ("Mine", "Text", "CC0")
    assert "<del><bdi>Colleague</bdi></del> <ins><bdi>Mine</bdi></ins>" in response.text


def test_transcribing_again_queues_a_job_per_recording(client, tiny_model, monkeypatch):
    monkeypatch.setattr("ingest.administration.recording_updates.TRANSACTION_SIZE", 2)
    fields = {"transcript_status": TranscriptStatus.MACHINE, "model_name": "tiny"}
    recordings = [attach_audio(create_recording("geel", **fields)) for _ in range(3)]

    assert "3 recordings are updated" in run_bulk_action(client, "Transcribe again", recordings).text
    assert Job.objects.filter(status="queued", user=client.user).count() == 3


def test_spreadsheet_has_the_filtered_recordings(client):
    create_recording(title="Warka")
    create_recording(title="Sheeko")
    content = client.get(f"{TABLE_PATH}export/", {"text": "sheeko"}).content
    cells = {cell for row in openpyxl.load_workbook(io.BytesIO(content)).active.values for cell in row}
    assert cells & {"Warka", "Sheeko"} == {"Sheeko"}

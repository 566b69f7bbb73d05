import io

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from ingest.administration import usage
from ingest.administration.deletion import delete_recordings
from ingest.administration.publishing import set_access
from ingest.description.cataloging import read_metadata
from ingest.models import Access, Collection, Term, TranscriptStatus
from tests.ingest.factories import create_recording
from tests.portal.staff.forms import submit_form


def test_dashboard_totals_leave_out_deleted_recordings(librarian_client):
    create_recording(duration=3600, transcript_status=TranscriptStatus.REVIEWED)
    create_recording(duration=1800, access=Access.PRIVATE)
    create_recording(duration=600, access=Access.CATALOG_ONLY, transcript_status=TranscriptStatus.PENDING)
    delete_recordings([create_recording(duration=9000)], None)
    for _ in range(99):
        usage.record_query("<Tadjoura>", 0)
    usage.flush_usage()

    response = librarian_client.get("/staff/dashboard/")

    assert response.context["durations"] == {
        "Ingested": 6000,
        "Transcribed": 5400,
        "Reviewed": 3600,
        "Published": 3600,
    }
    assert "1 h 40 min" in response.text
    assert "&lt;tadjoura&gt;" in response.text


def test_audit_log_filters_by_user_action_recording_and_date(librarian_client):
    first, second = create_recording(title="First"), create_recording(title="Second")
    set_access([first], Access.PRIVATE, librarian_client.user)
    delete_recordings([second], None)

    def list_titles(**parameters):
        entries = librarian_client.get("/staff/audit/", parameters).context["entries"]
        return [entry["recording"].title for entry in entries]

    assert (
        list_titles() == list_titles(first_date="2020-01-01", last_date="9999-12-31") == ["Second", "First"]
    )
    assert list_titles(user=librarian_client.user.pk) == list_titles(recording=first.public_id) == ["First"]
    assert list_titles(action="delete_recording") == ["Second"]
    assert list_titles(last_date="2020-01-01") == list_titles(first_date="x") == []


def test_duplicates_are_merged_into_the_most_used_name(librarian_client):
    recording = create_recording(subjects=["ABAAR"])
    for _ in range(2):
        create_recording(subjects=["Abaar"])
    page = librarian_client.get("/staff/headings/subject/duplicates/")
    assert "at least two" in submit_form(librarian_client, page, "Merge selected", selected="x").text

    page = submit_form(
        librarian_client, page, "Merge selected", selected=[term.pk for term in Term.objects.all()]
    )

    assert "No names look alike" in submit_form(librarian_client, page, "Merge").text
    assert read_metadata(recording).subjects == ("Abaar",)
    assert librarian_client.get("/staff/headings/subject/names/?q=aba").json() == {"names": ["Abaar"]}


def test_collection_is_created_and_deleted(librarian_client):
    page = librarian_client.get("/staff/headings/collection/new/")
    submit_form(librarian_client, page, "Save", name="Radio", description="News")
    assert "exists already" in submit_form(librarian_client, page, "Save", name="Radio").text
    collection = Collection.objects.get(description="News")

    submit_form(
        librarian_client, librarian_client.get(f"/staff/headings/collection/{collection.pk}/"), "Delete"
    )
    assert not Collection.objects.exists()


def test_site_settings_reach_the_public_pages(administrator_client, client):
    image = io.BytesIO()
    Image.new("RGB", (8, 8)).save(image, "PNG")
    page = administrator_client.get("/staff/settings/")
    fields = {"institution_name": "National Library", "fr__institution_name": "Bibliothèque nationale"}

    response = submit_form(
        administrator_client, page, "Save", logo_file=SimpleUploadedFile("a.png", b"text"), **fields
    )
    assert "must be a PNG" in response.text
    response = submit_form(
        administrator_client, response, "Save", logo_file=SimpleUploadedFile("a.png", image.getvalue())
    )

    assert "Current logo" in response.text
    assert "National Library" in client.get("/so/").text
    assert "Bibliothèque nationale" in client.get("/fr/").text
    assert "Current logo" not in submit_form(administrator_client, response, "Save", removes_logo="on").text

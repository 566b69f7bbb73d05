import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from ingest.description.cataloging import read_metadata
from ingest.description.metadata import Person
from ingest.models import Access, AuditEntry, Recording
from tests.ingest.factories import create_recording

pytestmark = pytest.mark.usefixtures("archive")

CATALOG = "Cote;Titre;Qui;Téléphone;Date\nK1;<b>Gabay</b>;Cali;77 00 00;03/04/1978\n"


def upload_catalog(client, text=CATALOG):
    file = SimpleUploadedFile("fonds.csv", text.encode())
    return client.post(reverse("staff:catalog_import"), {"file": file}, follow=True)


def submit_mapping(client, preview, button, **changes):
    values = dict(preview.context["form"].data.items()) | {"previewed": preview.context["signature"]}
    return client.post(reverse("staff:catalog_preview"), values | changes | {button: ""})


def test_a_librarian_maps_columns_previews_and_imports(librarian_client):
    preview = upload_catalog(librarian_client)
    assert (
        "is ambiguous" in preview.text and "&lt;b&gt;Gabay" in preview.text and "<b>Gabay" not in preview.text
    )

    changes = {"column_2": "people:poet", "column_3": "ignore", "day_order": "day first"}
    preview = submit_mapping(librarian_client, preview, "preview", **changes)
    assert "3 April 1978" in preview.text and not Recording.objects.exists()
    result = submit_mapping(librarian_client, preview, "import")

    recording = Recording.objects.get()
    metadata = read_metadata(recording)
    assert "Catalog imported" in result.text
    assert (metadata.people, metadata.extra_fields, recording.access) == (
        (Person("Cali", "poet"),),
        {},
        Access.PRIVATE,
    )
    assert AuditEntry.objects.get(action="import_catalog").user == librarian_client.user


def test_settings_that_were_not_previewed_are_not_imported(librarian_client):
    preview = upload_catalog(librarian_client, "Title\nGabay\n")

    assert "The settings changed" in submit_mapping(librarian_client, preview, "import", publish="on").text
    upload_catalog(librarian_client, "Title\nAnother file\n")
    submit_mapping(librarian_client, preview, "import")

    assert not Recording.objects.exists()


def test_an_unreadable_file_is_refused_with_its_cause(librarian_client, archive):
    assert (
        "fonds.csv: line 2: a quotation mark" in upload_catalog(librarian_client, 'Title,Date\n"A,1\n').text
    )
    assert not list((archive / "media" / "catalogs").iterdir())


def test_only_librarians_download_the_catalog(librarian_client, transcriber_client):
    create_recording(title="Private tape", access=Access.PRIVATE)
    url = reverse("staff:catalog_export", args=["csv"])

    response = librarian_client.get(url)

    assert "Private tape" in response.text and response["Content-Disposition"].startswith("attachment")
    assert transcriber_client.get(url).status_code == 403

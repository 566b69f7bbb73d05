"""The institution's settings and the example searches, as the home page shows them."""

import io

import pytest
from django.core.exceptions import ValidationError
from PIL import Image, PngImagePlugin

from ingest.administration.site_settings import load_site_settings, update_site_settings
from ingest.models import Access
from ingest.retrieval.indexing import drain_outbox
from ingest.transcripts.redactions import add_redaction
from tests.ingest.factories import create_recording
from tests.portal.pages.links import list_texts, parse_page

pytestmark = pytest.mark.usefixtures("archive")
SCRIPT = "<script>alert(1)</script>"


def encode_png(size=(800, 400), mode="RGB"):
    output, text_chunks = io.BytesIO(), PngImagePlugin.PngInfo()
    text_chunks.add_text("comment", SCRIPT)
    Image.new(mode, size).save(output, "PNG", pnginfo=text_chunks)
    return output.getvalue()


def list_examples(client):
    return list_texts(client.get("/"), "//div[@class='hero']//li")


def test_the_name_and_about_text_follow_the_language_and_fall_back(client):
    translations = {"fr": {"institution_name": "Archives nationales"}}
    update_site_settings(
        None, institution_name="National Archive", about_text="One\r\n\r\nTwo", translations=translations
    )

    english_page, french_page = client.get("/about/"), client.get("/fr/about/")

    assert list_texts(english_page, "//a[@class='brand']//b") == ["National Archive"]
    assert list_texts(french_page, "//a[@class='brand']//b") == ["Archives nationales"]
    assert list_texts(french_page, "//main//p[@dir]") == ["One", "Two"]


def test_a_logo_is_served_as_pixels_alone_until_it_is_removed(client):
    update_site_settings(None, logo=encode_png() + SCRIPT.encode())
    url = parse_page(client.get("/")).find(".//img[@class='logo']").get("src")

    response = client.get(url)

    assert (response["Content-Type"], response["X-Content-Type-Options"]) == ("image/webp", "nosniff")
    assert Image.open(io.BytesIO(response.content)).size == (192, 96)
    assert b"script" not in response.content
    update_site_settings(None, logo=b"")
    assert client.get(url).status_code == 404


@pytest.mark.parametrize(
    ("create_upload", "expected_message"),
    [
        (lambda: f'<svg xmlns="http://www.w3.org/2000/svg">{SCRIPT}</svg>'.encode(), "PNG, JPEG"),
        (lambda: encode_png()[:200], "PNG, JPEG"),
        (lambda: encode_png((7000, 7000), "1"), "40 megapixels"),
    ],
)
def test_an_invalid_logo_is_refused_and_changes_nothing(create_upload, expected_message):
    with pytest.raises(ValidationError, match=expected_message):
        update_site_settings(None, logo=create_upload(), institution_name="New")

    assert load_site_settings().institution_name == ""


def test_configured_examples_appear_only_if_a_visitor_gets_a_hit(client):
    create_recording("roob", title="Gabay")
    create_recording("kalluun", access=Access.PRIVATE)
    drain_outbox()
    update_site_settings(None, example_queries="kalluun\nroob\ngabay\n\nmaroodi")

    assert list_examples(client) == ["roob"]


def test_examples_come_from_public_speech_and_a_redaction_removes_one_at_once(client):
    recording = create_recording("magaalada iyo magaalada", "kalluunka")
    create_recording("qarsoodiga", access=Access.CATALOG_ONLY)
    drain_outbox()
    assert list_examples(client) == ["magaalada", "kalluunka"]

    add_redaction(recording, 9, 11, "")
    drain_outbox()

    assert list_examples(client) == ["magaalada"]


def test_searchable_hours_count_only_public_transcribed_speech(client):
    create_recording("roob", duration=3 * 3600)
    create_recording(duration=3600, transcript_status="pending")
    create_recording("roob", duration=3600, access=Access.CATALOG_ONLY)
    create_recording("pluie", duration=120, language="fr")

    totals = list_texts(client.get("/"), "//*[@class='speech-totals']//li")

    assert totals == ["3 hours Somali", "2 minutes French"]

import json

import pytest
from lxml import html

from ingest.models import Access
from portal.segmentation.examples import EXAMPLES
from tests.ingest.factories import build_segment, create_recording
from tests.portal.tones import attach_audio

pytestmark = pytest.mark.usefixtures("archive")

CLAUSES = ["وصل الوزير إلى المدينة صباح اليوم", "وزار المستشفى الجديد في وسط العاصمة"]


def parse_page(response):
    return html.fromstring(response.content.decode())


def create_arabic_recording(**fields):
    segment = build_segment(" ".join(CLAUSES), language="ar", speaker="المذيع")
    return create_recording(segment, title="نشرة", language="ar", transcript_status="machine", **fields)


@pytest.mark.parametrize("name", [*EXAMPLES, "unknown"])
def test_every_example_shows_every_stage(client, name):
    page = parse_page(client.get("/segment/", {"example": name}))
    assert len(page.find_class("stage")) == 5
    assert len(page.find_class("comparison")[0].xpath("li[1]//dd")) == 4


def test_stages_show_disfluencies_nesting_and_links(client):
    text = "آه الغرفة التي حجزتها أمس تطل على البحر\nفي أي طابق\nفي الطابق الثالث"
    page = parse_page(client.post("/segment/", {"text": text}))
    (units,) = page.find_class("linked")
    assert units.xpath(".//del/text()") == ["آه"]
    assert units.xpath(".//*[@class='bracket dispersed']/*[@class='bracket embedded']/text()") == [
        "التي حجزتها أمس"
    ]
    assert units.xpath(".//a/@href") == ["#turn-3", "#turn-1"]


def test_markup_in_the_text_stays_text(client):
    response = client.post("/segment/", {"text": "<b>: <script>alert(1)</script> نعم"})
    assert b"<script>alert" not in response.content
    assert "<script>alert(1)</script>" in parse_page(response).find_class("linked")[0].text_content()


def test_long_text_is_shown_in_part_and_downloaded_whole(client):
    text = "أريد غرفة\n" * 300
    assert "first 500 words" in client.post("/segment/", {"text": text}).content.decode()
    response = client.post("/segment/", {"text": text, "download": "json"})
    assert response["Content-Disposition"] == 'attachment; filename="dialogue.json"'
    assert len(json.loads(response.content)["turns"]) == 300


@pytest.mark.parametrize(("text", "status"), [("", 400), ("نعم " * 10_001, 413)], ids=["empty", "long"])
def test_bad_text_is_kept_in_the_form_with_a_message(client, text, status):
    response = client.post("/segment/", {"text": text})
    page = parse_page(response)
    assert response.status_code == status
    assert page.find_class("errorlist")
    assert page.xpath("//textarea")[0].text.strip() == text.strip()


def test_only_playable_recordings_are_offered_and_opened(client):
    public = create_arabic_recording()
    hidden = [create_arabic_recording(access=access) for access in (Access.PRIVATE, Access.CATALOG_ONLY)]
    page = parse_page(client.get("/segment/", {"recording": public.public_id}))
    assert page.xpath("//select[@name='recording']/option/@value") == [public.public_id]
    assert page.xpath("//textarea")[0].text.strip() == f"(المذيع): {' '.join(CLAUSES)}"
    assert [client.get("/segment/", {"recording": item.public_id}).status_code for item in hidden] == [
        404,
        404,
    ]


def test_recording_page_and_captions_have_a_line_per_unit(client):
    url = attach_audio(create_arabic_recording()).get_absolute_url()
    assert parse_page(client.get(url)).xpath("//*[@data-start]/p/text()") == CLAUSES
    assert client.get(f"{url}transcript.srt").content.decode().count("-->") == 2
    assert len(client.get(f"{url}transcript.json").json()["segments"]) == 1

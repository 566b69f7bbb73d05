"""The recording page for each kind of access and content."""

import json

import pytest

from asr.transcript import Segment
from ingest.description.cataloging import apply_metadata
from ingest.description.metadata import Metadata, Person
from ingest.models import Access, Chapter, Tier, TranscriptStatus
from ingest.retrieval.indexing import drain_outbox
from ingest.transcripts.chapters import replace_chapters
from ingest.transcripts.passages import append_passages
from ingest.transcripts.redactions import add_redaction
from tests.ingest.factories import build_segment, create_recording
from tests.portal.pages.links import follow_link, list_texts, parse_page
from tests.portal.tones import attach_audio

pytestmark = pytest.mark.usefixtures("archive")
ROWS = "//div[@class='rows']/*"


def read_structured_data(response):
    return json.loads(parse_page(response).find(".//script[@type='application/ld+json']").text)


def test_a_catalog_only_recording_shows_its_record_and_none_of_its_content(client):
    segment = build_segment("qarsoodi", speaker="Weriye")
    recording = attach_audio(create_recording(segment, access=Access.CATALOG_ONLY, allows_download=True))
    replace_chapters(recording, [Chapter(start=0, title="Cutub")])
    drain_outbox()
    url = recording.get_absolute_url()

    for page_url in (f"{url}?t=0,1", f"{url}share/?t=0,1", "/", "/search/?q=warka"):
        text = client.get(page_url).text
        assert "Warka" in text
        assert [
            word for word in ("qarsoodi", "Weriye", "Cutub", ".mp3", "waveform-bars") if word in text
        ] == []
    assert follow_link(client, client.get(url), "Request access").status_code == 200
    for name in ("audio.mp3", "clip.mp3", "transcript.txt", "embed/", "suggest/", "progress/"):
        assert client.get(url + name).status_code == 404


def test_a_record_without_audio_says_so_and_has_no_player(client):
    recording = create_recording(duration=0, transcript_status=TranscriptStatus.NOT_DIGITIZED, date="197X")

    response = client.get(recording.get_absolute_url(), {"t": "5", "q": "roob"})

    assert "has not been digitized" in response.text and "1970s" in response.text
    assert 'class="player"' not in response.text and "Request access" not in response.text
    assert {"contentUrl", "duration", "dateCreated"}.isdisjoint(read_structured_data(response))
    assert follow_link(client, response, "Share and cite").status_code == 200


def test_sides_chapters_translations_and_redactions_are_in_order_of_time(client):
    recording = create_recording("roob badan", "sir weyn", "abaar")
    attach_audio(attach_audio(recording, 18), 12)
    append_passages(recording, [Segment(0, 1, "much rain", "en")], Tier.TRANSLATION)
    replace_chapters(recording, [Chapter(start=5, title="Sirta"), Chapter(start=20, title="Drought")])
    add_redaction(recording, 9, 12, "A private reason")

    response = client.get(recording.get_absolute_url(), {"t": "9,12"})

    assert list_texts(response, ROWS) == [
        *("Side 1", "0:00roob badan", "much rain", "Withheld by the archive 0:09–0:12"),
        *("Side 2", "Drought", "0:20abaar"),
    ]
    assert [word for word in ("weyn", "Sirta", "private reason") if word in response.text] == []


def test_a_machine_transcript_is_labeled_and_its_uncertain_words_are_shaded(client):
    segments = build_segment("roob"), build_segment("abaar", 5, confidence=0.2)
    machine_page = client.get(create_recording(*segments, transcript_status="machine").get_absolute_url())
    supplied_page = client.get(create_recording("roob").get_absolute_url())

    assert list_texts(machine_page, f"{ROWS}//u") == ["abaar"]
    assert "It was made by speech recognition" in machine_page.text
    assert "It was made by speech recognition" not in supplied_page.text


def test_the_catalog_record_links_to_browse_pages_and_is_structured_data(client):
    recording = create_recording("roob", title="</script><!--", duration=90)
    metadata = Metadata(
        people=(Person("Voice 1", "poet"),),
        places=("Dikhil",),
        date="1977-06",
        extra_fields={"Donor": "07 12"},
    )
    apply_metadata(recording, metadata, None)

    response = client.get(recording.get_absolute_url())

    assert "Voice 1 Poet" in list_texts(response, "//dd") and "07 12" not in response.text
    assert list_texts(follow_link(client, response, "Dikhil"), "//article/h3") == ["</script><!--"]
    expected_properties = {
        "@type": "AudioObject",
        "name": "</script><!--",
        "duration": "PT90S",
        "dateCreated": "1977-06",
        "contentUrl": f"http://testserver{recording.get_absolute_url()}audio.mp3",
        "contributor": [{"@type": "Person", "name": "Voice 1"}],
    }
    assert expected_properties.items() <= read_structured_data(response).items()


def test_only_a_librarian_sees_private_recordings_and_judgment_buttons(client, librarian_client):
    create_recording("roob", title="Qarsoodi", access=Access.PRIVATE)
    create_recording("roob")
    drain_outbox()

    librarian_page, visitor_page = (each.get("/search/?q=roob") for each in (librarian_client, client))

    assert list_texts(librarian_page, "//li[@class='restriction']") == ["Private"]
    assert len(parse_page(librarian_page).xpath("//form[@class='judgment']")) == 2
    assert "Qarsoodi" not in visitor_page.text and "judgment" not in visitor_page.text

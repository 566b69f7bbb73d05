import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.audio.access_copy import FRAME_DURATION, FRAME_SIZE
from ingest.description.metadata import Metadata, Person
from ingest.models import Recording
from ingest.transcripts.passages import replace_passages
from portal.pages.citations import Citation, format_apa, format_bibtex, format_ris
from portal.pages.media_fragments import TimeRange, format_precise_time, parse_time, parse_time_range
from tests.ingest.factories import build_segment, create_recording
from tests.portal.pages.links import follow_link, list_texts, parse_page
from tests.portal.tones import attach_audio

CITATION = Citation(
    "abc",
    Metadata(
        title="Roob & {abaar} 100%",
        people=(Person("Voice One", "poet"), Person("Voice Two"), Person("Voice Three", "guest")),
        date="1977-06-27",
        collection="Suugaan",
        identifier="K7_12",
        description="First line\nER  - second line",
    ),
    "National Archive",
    "https://archive.example/recordings/abc/#t=60,75",
    "1:00–1:15",
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # The first four are examples in Media Fragments URI 1.0, section 4.2.1.
        ("10,20", (10, 20)),
        (",20", (0, 20)),
        ("npt:10", (10, None)),
        ("0:02:00,121.5", (120, 121.5)),
        ("١:٣٠", (90, None)),
        ("190,999", (190, 200)),
        *((text, None) for text in ("", ",", "20,10", "5,5", "200", "-1", "nan", "1e2", "1,2,3", "9" * 400)),
    ],
)
def test_time_ranges_are_parsed(text, expected):
    assert parse_time_range(text, 200) == expected


@settings(derandomize=True, max_examples=50)
@given(st.integers(0, 10**7), st.integers(1, 10**6))
def test_formatted_times_parse_back(start, length):
    time_range = TimeRange(start / 100, (start + length) / 100)

    assert parse_time_range(str(time_range), 10**6) == time_range
    assert parse_time(format_precise_time(time_range.start)) == pytest.approx(time_range.start)


def test_an_apa_citation_puts_the_title_first_when_there_is_no_author():
    anonymous = Citation("abc", Metadata(title="Warka"), "", "https://archive.example/")

    assert format_apa(CITATION) == (
        "Voice One (Poet), & Voice Two. (1977, June 27). Roob & {abaar} 100% [Audio recording, 1:00–1:15]. "
        "Suugaan (K7_12), National Archive. https://archive.example/recordings/abc/#t=60,75"
    )
    assert format_apa(anonymous) == "Warka [Audio recording]. (n.d.). https://archive.example/"


def test_stored_text_cannot_end_a_bibtex_field_or_a_ris_record():
    bibtex_lines, ris_lines = format_bibtex(CITATION).splitlines(), format_ris(CITATION).splitlines()

    assert bibtex_lines[:3] == [
        "@misc{raadi-abc,",
        "  author = {{Voice One} and {Voice Two}},",
        r"  title = {{Roob \& \textbraceleft{}abaar\textbraceright{} 100\%}},",
    ]
    assert [line for line in ris_lines if line[:2] in ("TY", "DA", "ER")] == [
        *("TY  - SOUND", "DA  - 1977/06/27", "ER  - ")
    ]


def test_a_typed_range_reaches_the_link_citation_clip_and_embed_code(archive, client):
    recording = attach_audio(create_recording("warkii", "xalay roob ayaa da'ay", allows_download=True), 100)
    url = f"http://testserver{recording.get_absolute_url()}"

    response = client.get(f"{url}share/", {"start": "0:10,5", "end": "11.5"})
    clip = follow_link(client, response, "Download the clip")

    assert list_texts(response, "//*[@id='share-link']") == [f"{url}#t=10.5,11.5"]
    assert list_texts(response, "//blockquote") == ["roob ayaa"]
    assert f'<iframe src="{url}embed/?t=10.5,11.5"' in list_texts(response, "//*[@id='share-embed']")[0]
    assert f"UR  - {url}#t=10.5,11.5" in follow_link(client, response, "RIS").text
    assert int(clip["Content-Length"]) / FRAME_SIZE * FRAME_DURATION == pytest.approx(1.1, abs=0.05)
    assert clip["Content-Disposition"] == "attachment; filename*=utf-8''Warka%200.10%E2%80%930.11.mp3"


def test_an_invalid_range_is_explained_and_a_clip_needs_permission(archive, client):
    url = attach_audio(create_recording("roob"), 100).get_absolute_url()

    response = client.get(f"{url}share/", {"start": "0:30", "end": "0:20"})

    assert response.status_code == 400 and "between 0:00 and 1:40" in response.text
    assert "clip.mp3" not in client.get(f"{url}share/?t=1,2").text + client.get(url).text
    assert client.get(f"{url}clip.mp3?t=1,2").status_code == 404


def test_a_link_previews_its_words_and_survives_a_new_title_and_transcript(archive, client):
    recording = create_recording("warkii", "roob badan")
    link = f"{recording.get_absolute_url()}?t=10,11"

    def read_preview():
        page = parse_page(client.get(link))
        return [
            page.find(f".//meta[@property='og:{name}']").get("content") for name in ("title", "description")
        ]

    assert read_preview() == ["Warka", "roob badan"]
    Recording.objects.update(title="Cusub")
    replace_passages(recording, [build_segment("roobka badan", 10)])
    assert read_preview() == ["Cusub", "roobka badan"]


def test_only_the_embedded_player_may_be_framed(archive, client):
    url = create_recording("roob").get_absolute_url()

    page, embed = client.get(url), client.get(f"{url}embed/")

    assert "frame-ancestors 'none'" in page["Content-Security-Policy"] and page["X-Frame-Options"] == "DENY"
    assert "frame-ancestors" not in embed["Content-Security-Policy"] and "X-Frame-Options" not in embed
    assert "script-src 'self';" in embed["Content-Security-Policy"]

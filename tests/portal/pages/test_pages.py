import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ingest.administration.site_settings import update_site_settings
from ingest.jobs.job_queue import enqueue_job
from ingest.jobs.kinds import TRANSCRIBE
from ingest.models import Chapter, Job, JobStatus, Tier
from ingest.retrieval.indexing import drain_outbox
from ingest.transcripts.chapters import replace_chapters
from ingest.transcripts.passages import append_passages
from search.errors import BackendError
from search.results import Hit, MatchType, Result, SearchResponse
from tests.ingest.factories import build_segment, create_recording
from tests.portal.pages.links import follow_link, list_texts

pytestmark = pytest.mark.usefixtures("archive")
MARKUP = '<img src=x onerror="alert(1)">'


def list_titles(response):
    return [result.recording.title for result in response.context["response"].results]


def test_a_hit_plays_from_just_before_the_word_without_javascript(client):
    recording = create_recording("warkii maanta", "xalay roob ayaa da'ay")
    drain_outbox()

    results_page = client.get("/search/?q=roob")
    recording_page = follow_link(client, results_page, "Play from 0:10")

    assert "xalay <mark>roob</mark> ayaa" in results_page.text
    assert 'data-play-start="9.50"' in results_page.text
    assert f'src="/recordings/{recording.public_id}/audio.mp3?start=9.5"' in recording_page.text
    assert list_texts(recording_page, "//*[@id='current']//mark") == ["roob"]


def test_results_say_why_a_hit_matched_and_which_are_uncertain(client, monkeypatch):
    create_recording("roob")
    drain_outbox()
    summary = client.get("/search/?q=roob").context["response"].results[0].recording
    hits = (Hit(1, 2, "roobka", MatchType.STEM, 0.9), Hit(3, 4, "roon", MatchType.PHONETIC, 0.3))
    response = SearchResponse((Result(summary, hits, 2, MatchType.STEM),), 1, did_you_mean="roob & abaar")
    monkeypatch.setattr("portal.pages.results.search_archive", lambda request, viewer: response)

    text = client.get("/search/?q=roob").text

    certain_hit, uncertain_hit = text.split('<li class="hit')[1:]
    assert "Other form of the word" in certain_hit and "Uncertain" not in certain_hit
    assert "Sounds like your search" in uncertain_hit and "Uncertain" in uncertain_hit
    assert 'Did you mean <a href="?q=roob+%26+abaar">' in text


def test_facet_sort_and_page_links_keep_the_query(client):
    for year in range(1970, 1982):
        create_recording("roob", title=f"Warka {year}", date=str(year), collection="Wararka & ciyaaraha")
    create_recording("roob", title="Gabay", date="1960", collection="Suugaan")
    create_recording("abaar", title="Kale", date="1950", collection="Wararka & ciyaaraha")
    drain_outbox()

    filtered_page = follow_link(client, client.get("/search/?q=roob"), "Wararka")
    second_page = follow_link(client, follow_link(client, filtered_page, "Newest"), "Next")
    decade_page = follow_link(client, second_page, "1980–1984: 2 recordings")
    year_page = follow_link(client, decade_page, "1981: 1 recording")
    unfiltered_page = follow_link(
        client, follow_link(client, second_page, "Remove filter: Wararka"), "Oldest"
    )

    assert list_titles(second_page) == ["Warka 1971", "Warka 1970"]
    assert list_titles(decade_page) == ["Warka 1981", "Warka 1980"]
    assert list_titles(year_page) == ["Warka 1981"]
    assert list_titles(unfiltered_page)[0] == "Gabay"


def test_search_within_a_recording_lists_only_its_hits_in_order_of_time(client):
    recording = create_recording("roobka", "abaar", "roob")
    create_recording("roob roob")
    drain_outbox()

    response = client.get(recording.get_absolute_url(), {"q": "roob"})

    assert [(hit.start, hit.text) for hit in response.context["hits"]] == [(0, "roobka"), (20, "roob")]
    assert "was not found in the speech" in client.get(recording.get_absolute_url(), {"q": "kalluun"}).text


@pytest.mark.parametrize(
    ("parameters", "expected_message"), [({"q": "a" * 1001}, "1,000"), ({"date_from": "May"}, "date_from")]
)
def test_an_invalid_search_is_a_400_page_with_the_cause(client, parameters, expected_message):
    response = client.get("/search/", parameters)

    assert response.status_code == 400
    assert expected_message in re.search(r'role="alert"[^>]*>([^<]*)', response.text)[1]


def test_an_unavailable_index_is_a_503_page_and_recordings_still_open(client, monkeypatch):
    def raise_error(*arguments):
        raise BackendError("The index is unavailable.", "secret-host:9200")

    monkeypatch.setattr("ingest.retrieval.searching.run_search", raise_error)
    recording = create_recording("roob")

    response = client.get("/search/?q=roob")

    assert response.status_code == 503
    assert "The index is unavailable." in response.text and "secret-host" not in response.text
    assert ">roob</p>" in client.get(recording.get_absolute_url(), {"q": "roob"}).text


def test_stored_and_typed_text_stays_text(client):
    segment = build_segment(f"roob {MARKUP}", speaker=MARKUP, language='so"><img ')
    recording = create_recording(
        segment, title=MARKUP, description=MARKUP, collection=MARKUP, subjects=[MARKUP], rights=MARKUP
    )
    replace_chapters(recording, [Chapter(start=0, title=MARKUP, summary=MARKUP)])
    append_passages(recording, [segment], Tier.TRANSLATION)
    update_site_settings(None, institution_name=MARKUP, about_text=MARKUP)
    drain_outbox()

    recording_urls = [recording.get_absolute_url() + name for name in ("", "share/", "embed/", "suggest/")]
    for url in ("/", "/about/", "/search/", "/browse/", "/browse/subject/", *recording_urls):
        for parameters in ({"t": "0,5"}, {"q": "roob"}, dict.fromkeys(("q", "subject", "t", "name"), MARKUP)):
            response = client.get(url, parameters, follow=True)
            assert response.status_code == 200
            assert re.findall(r"<img (?!src=\"/static/)", response.text) == []
            assert "default-src 'none'; script-src 'self';" in response["Content-Security-Policy"]


def test_the_number_of_queries_does_not_grow_with_the_archive(client):
    def count_queries(recording_count, passage_count):
        for index in range(recording_count):
            recording = create_recording(
                *["roob"] * passage_count,
                collection=f"Collection {index}",
                subjects=["Cimilo"],
                transcript_status="pending",
            )
            enqueue_job(TRANSCRIBE, recording)
        drain_outbox()
        client.get("/")  # Fills the cache of example searches.
        counts = []
        browse_urls = ("/browse/", "/browse/collection/", "/browse/subject/?name=Cimilo", "/sitemap-1.xml")
        for url in ("/", "/search/?q=roob", f"{recording.get_absolute_url()}?q=roob", *browse_urls):
            with CaptureQueriesContext(connection) as queries:
                assert client.get(url).status_code == 200
            counts.append(len(queries))
        return counts

    assert count_queries(1, 1) == count_queries(8, 10)


def test_transcription_progress_is_shown(client):
    recording = create_recording(duration=200, transcript_status="pending")
    enqueue_job(TRANSCRIBE, recording)
    assert "Waiting to be transcribed" in client.get("/").text

    Job.objects.update(status=JobStatus.RUNNING, progress=50)

    assert "Transcribing: 25%" in client.get(f"{recording.get_absolute_url()}progress/").text


def test_a_transcript_downloads_under_the_recordings_title(client):
    recording = create_recording("roob", title='نشرة\n"1"')

    response = client.get(f"{recording.get_absolute_url()}transcript.srt")

    assert response.text == "1\n00:00:00,000 --> 00:00:00,500\nroob\n\n"
    assert response["Content-Disposition"].startswith("attachment; filename*=utf-8''%D9%86")
    assert client.get(f"{recording.get_absolute_url()}transcript.doc").status_code == 404


def test_referenced_assets_are_served_with_their_type_and_cached(client):
    urls = re.findall(r'"(/static/[^"]+)"', client.get(create_recording("roob").get_absolute_url()).text)
    responses = [client.get(url) for url in urls]

    assert {response["Content-Type"].split(";")[0] for response in responses} == {
        "image/png",
        "image/svg+xml",
        "text/css",
        "text/javascript",
    }
    assert all("immutable" in response["Cache-Control"] for response in responses)
    assert client.get("/static/any/../../pyproject.toml").status_code == 404

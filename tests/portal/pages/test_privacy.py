import pytest
from django.urls import reverse

from ingest.administration.publishing import set_access, set_download_permission
from ingest.models import Access
from ingest.retrieval.indexing import drain_outbox
from portal.pages.urls import file_urlpatterns, urlpatterns

LISTING_URLS = [
    "/",
    "/browse/",
    "/browse/collection/",
    "/sitemap.xml",
    "/search/results.csv?q=kalluun",
    "/search/",
    "/search/?q=kalluun",
    "/api/v1/search/?q=kalluun",
    "/api/v1/suggest/?q=kall",
]


def list_recording_urls(public_id):
    """Every route that takes a recording id, so that a new route is covered without being listed."""
    arguments = {"transcript": ["vtt"], "citation": ["ris"]}
    return [
        reverse(route.name, args=[public_id, *arguments.get(route.name, [])])
        for route in (*urlpatterns, *file_urlpatterns)
        if "public_id" in route.pattern.converters
    ]


def assert_invisible(client, recording, empty_archive_contents):
    missing_page = client.get("/recordings/0000000000000000/").content
    for url in list_recording_urls(recording.public_id):
        response = client.get(url, headers={"Range": "bytes=0-1"})
        assert (response.status_code, response.content) == (404, missing_page), url
    assert read_listings(client) == empty_archive_contents


def read_listings(client):
    return {url: client.get(url).content for url in LISTING_URLS}


@pytest.fixture
def empty_archive_contents(archive, client):
    drain_outbox()
    return read_listings(client)


def test_a_recording_is_invisible_until_it_is_published(client, empty_archive_contents, ingest_recording):
    recording = ingest_recording(collection="Qarsoodi", subjects=("Badda",))
    assert_invisible(client, recording, empty_archive_contents)

    set_download_permission([ingest_recording(publish=True)], True, None)

    assert f"/recordings/{recording.public_id}/audio.mp3" in list_recording_urls(recording.public_id)
    assert {client.get(url).status_code for url in list_recording_urls(recording.public_id)} == {200}
    assert all(content != empty_archive_contents[url] for url, content in read_listings(client).items())


def test_unpublishing_takes_effect_before_the_index_catches_up(
    client, empty_archive_contents, ingest_recording
):
    recording = ingest_recording(publish=True, collection="Qarsoodi")

    set_access([recording], Access.PRIVATE)

    assert_invisible(client, recording, empty_archive_contents)

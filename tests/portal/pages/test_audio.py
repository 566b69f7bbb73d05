import pytest
from asgiref.sync import async_to_sync, sync_to_async

from ingest.administration.publishing import set_access
from ingest.administration.usage import flush_usage
from ingest.audio.access_copy import FRAME_DURATION, FRAME_SIZE
from ingest.audio.audio_stream import build_audio_stream
from ingest.models import Access, PlayStatistic, QueryStatistic
from portal.log_filters import AbortedResponseError


@pytest.fixture
def recording(ingest_recording):
    return ingest_recording(publish=True)


@pytest.fixture
def url(recording):
    return f"/recordings/{recording.public_id}/audio.mp3"


@pytest.fixture
def content(recording):
    stream = build_audio_stream(recording)
    return stream.read_bytes(0, stream.size)


@async_to_sync
async def read_body(response):
    return b"".join([chunk async for chunk in response.streaming_content])


def test_the_whole_file_streams_uncompressed_through_an_async_iterator(client, url, content):
    response = client.get(url, headers={"Accept-Encoding": "gzip"})

    assert (response.status_code, response["Content-Type"], response.is_async) == (200, "audio/mpeg", True)
    assert (response["Accept-Ranges"], response["Cache-Control"]) == ("bytes", "private, no-cache")
    assert read_body(response) == content


@pytest.mark.parametrize(("first", "last"), [(0, 1), (1000, 3500)])
def test_a_range_returns_exactly_its_bytes(client, url, content, monkeypatch, first, last):
    monkeypatch.setattr("portal.pages.audio.CHUNK_SIZE", 1024)

    response = client.get(url, headers={"Range": f"bytes={first}-{last}"})

    assert (response.status_code, response["Content-Range"]) == (206, f"bytes {first}-{last}/{len(content)}")
    assert int(response["Content-Length"]) == last - first + 1
    assert read_body(response) == content[first : last + 1]


def test_conditional_and_unsatisfiable_requests(client, url, content):
    head = client.head(url)

    assert int(head["Content-Length"]) == len(content)
    assert client.get(url, headers={"If-None-Match": head["ETag"]}).status_code == 304
    assert client.get(url, headers={"Range": "bytes=0-1", "If-Range": head["ETag"]}).status_code == 206
    assert client.get(url, headers={"Range": "bytes=0-1", "If-Range": '"stale"'}).status_code == 200
    response = client.get(url, headers={"Range": f"bytes={len(content)}-"})
    assert (response.status_code, response["Content-Range"]) == (416, f"bytes */{len(content)}")


def test_unpublishing_ends_an_open_response_and_defeats_revalidation(client, recording, url, monkeypatch):
    monkeypatch.setattr("portal.pages.audio.CHUNK_SIZE", 1024)
    monkeypatch.setattr("portal.pages.audio.ACCESS_CHECK_INTERVAL", 0)
    response = client.get(url)

    chunks = []

    async def read_while_unpublishing():
        async for chunk in response.streaming_content:
            chunks.append(chunk)
            await sync_to_async(set_access)([recording], Access.PRIVATE)

    with pytest.raises(AbortedResponseError):
        async_to_sync(read_while_unpublishing)()

    assert len(chunks) == 1
    assert client.get(url, headers={"If-None-Match": response["ETag"]}).status_code == 404


def test_a_start_time_gives_a_file_that_begins_there(client, url, content):
    response = client.get(url, {"start": 50 * FRAME_DURATION + 0.001})

    assert read_body(response)[FRAME_SIZE:] == content[51 * FRAME_SIZE :]
    assert [client.get(url, {"start": start}).status_code for start in ("nan", "-1", "99")] == [400, 400, 404]


def test_visitors_first_requests_and_unfiltered_searches_are_counted(
    client, librarian_client, recording, url
):
    flush_usage()  # Earlier tests leave counts in memory.
    PlayStatistic.objects.all().delete()
    QueryStatistic.objects.all().delete()
    client.get(url, headers={"Range": "bytes=0-"})
    client.get(url, {"play": "1"}, headers={"Range": "bytes=900-1000"})
    client.get(url, headers={"Range": "bytes=1001-2000"})
    client.get(url, {"start": "1", "play": "0"})
    librarian_client.get(url)
    for query in ("q=kalluun", "q=kalluun&page=2", "q=kalluun&language=fr"):
        client.get(f"/search/?{query}")
    librarian_client.get("/search/?q=kalluun")

    flush_usage()

    assert PlayStatistic.objects.get(recording=recording).play_count == 2
    assert QueryStatistic.objects.values_list("search_count", "result_count").get(text="kalluun") == (1, 1)

import pytest
from asgiref.sync import async_to_sync, sync_to_async

from ingest.audio_stream import build_audio_stream
from ingest.models import Access
from ingest.publishing import set_access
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

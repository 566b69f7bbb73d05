import datetime
import json
import re

import pytest

from ingest.administration.deletion import delete_recordings
from ingest.administration.publishing import set_access
from ingest.formats import FORMAT_NAMES
from ingest.models import Access, Collection, Modification
from ingest.retrieval import browsing
from ingest.retrieval.indexing import drain_outbox
from ingest.transcripts.corrections import SegmentEdit, save_correction
from portal.api import exports
from portal.log_filters import AbortedResponseError
from tests.ingest.factories import create_recording
from tests.portal.api.clients import get_url, list_error_fields
from tests.portal.tones import attach_audio

pytestmark = [
    pytest.mark.usefixtures("archive"),
    pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume"),
]


def read_pages(client, url, on_page=lambda: None):
    pages = []
    while url:
        pages.append(client.get(url).json())
        url = pages[-1]["next"]
        on_page()
    return pages


def list_ids(pages, key="results"):
    return sorted(item["id"] for page in pages for item in page[key])


def get_ids(*recordings):
    return sorted(recording.public_id for recording in recordings)


def read_lines(response):
    return [json.loads(line) for line in b"".join(response).splitlines()]


def test_a_record_is_created_edited_deleted_and_restored(client, librarian):
    body = {"title": "Gabay", "date": "3 mars 1978", "people": [{"name": "Hadraawi", "role": "poet"}]}
    record = librarian.post("/api/v1/recordings/", body | {"extra_fields": {"Donor": "Private"}}).json()
    url = f"/api/v1/recordings/{record['id']}/"
    assert (record["date"], record["people"], record["access"]) == ("1978-03-03", body["people"], "private")
    assert client.get(url).status_code == 404

    published = librarian.patch(url, record | {"access": "public"}).json()
    assert published == record | {"access": "public"}
    assert client.get(url).json() | {"extra_fields": record["extra_fields"]} == published
    assert "Donor" not in client.get(url).text

    assert librarian.delete(url).status_code == 204
    assert client.get(url).status_code == 404
    assert librarian.post(f"{url}restore/").json() == published


def test_a_cursor_lists_each_recording_once_while_others_are_withdrawn(client):
    recordings = sorted((create_recording() for _ in range(7)), key=lambda item: item.public_id)
    listed = iter(recordings)
    pages = read_pages(client, "/api/v1/recordings/?limit=2", lambda: delete_recordings([next(listed)], None))
    assert (len(pages), list_ids(pages)) == (4, get_ids(*recordings))
    assert list_error_fields(client.get("/api/v1/recordings/?cursor=_w==")) == ["cursor"]


def test_updated_since_reports_corrections_and_withdrawals(client, librarian):
    _unchanged, corrected, withdrawn = (create_recording("roob") for _ in range(3))
    private, deleted = (create_recording("roob", access=Access.PRIVATE) for _ in range(2))
    old_time = datetime.datetime(2020, 1, 1, tzinfo=datetime.UTC)
    Modification.objects.update(modified_at=old_time)
    Modification.objects.exclude(public_modified_at=None).update(public_modified_at=old_time)
    first_page = client.get("/api/v1/recordings/?updated_since=2020-01-01").json()
    assert len(first_page["results"]) == 3

    for recording in (corrected, private):
        save_correction(recording, [recording.passages.get().pk], [SegmentEdit(0, 1, "abaar")], None)
    set_access([withdrawn], Access.PRIVATE)
    delete_recordings([deleted], None)

    url = f"/api/v1/recordings/?limit=1&updated_since={first_page['checked_at']}"
    pages = read_pages(client, url)
    assert (list_ids(pages), list_ids(pages, "withdrawn")) == (get_ids(corrected), get_ids(withdrawn))
    pages = read_pages(librarian, url)
    assert list_ids(pages) == get_ids(corrected, withdrawn, private)
    assert list_ids(pages, "withdrawn") == get_ids(deleted)


@pytest.mark.parametrize("id_count", [1, 10])
def test_collections_and_terms_cover_only_visible_recordings(client, librarian, monkeypatch, id_count):
    monkeypatch.setattr(browsing, "MAX_LISTED_ID_COUNT", id_count)
    create_recording(collection="Wararka", subjects=["Roob"])
    create_recording(collection="Wararka", subjects=["Roob", "Sir"], access=Access.PRIVATE)
    create_recording(collection="Sir", access=Access.PRIVATE)

    def count_recordings(sender, url):
        pages = read_pages(sender, url)
        return {item["name"]: item["recording_count"] for page in pages for item in page["results"]}

    assert count_recordings(client, "/api/v1/collections/") == {"Wararka": 1}
    assert client.get("/api/v1/terms/?kind=subject").json()["results"] == [{"name": "Roob"}]
    assert count_recordings(librarian, "/api/v1/collections/?limit=1") == {"Sir": 1, "Wararka": 2}
    assert len(client.get("/api/v1/recordings/?collection=Wararka").json()["results"]) == 1
    url = f"/api/v1/collections/{Collection.objects.get(name='Sir').slug}/"
    assert [client.get(path).status_code for path in (url, f"{url}transcripts.jsonl")] == [404, 404]
    assert librarian.patch(url, {"language": "French"}).json()["language"] == "fr"
    assert librarian.post("/api/v1/collections/", {"name": "Sir"}).status_code == 400


def test_transcripts_and_clips_equal_the_pages_downloads(client):
    recording = create_recording("roob badan", allows_download=True)
    attach_audio(recording, 4.0)
    for suffix in [*(f"transcript.{name}" for name in FORMAT_NAMES), "clip.mp3?t=1,2"]:
        response = client.get(get_url(recording, suffix), headers={"Accept": "text/vtt"})
        assert response.status_code == 200
        page_response = client.get(recording.get_absolute_url() + suffix)
        # An ELAN file records the second in which it was written.
        content, expected = (
            re.sub(rb' DATE="[^"]+"', b"", b"".join(item)) for item in (response, page_response)
        )
        assert content == expected
    assert list_error_fields(client.get(get_url(recording, "clip.mp3?t=9"))) == ["t"]


def test_hypotheses_cover_a_time_range(client):
    url = get_url(create_recording("subax", "roob badan", "habeen"), "hypotheses/")
    (segment,) = client.get(url, {"start": 10.7, "end": 20}).json()["segments"]
    assert [(word["text"], word["start"]) for word in segment["words"]] == [("roob", 10), ("badan", 10.5)]
    assert list_error_fields(client.get(url, {"start": "nan"})) == ["start"]


def test_the_hit_export_spans_search_pages_and_is_not_compressed(client, monkeypatch):
    monkeypatch.setattr(exports, "SEARCH_PAGE_SIZE", 2)
    recordings = [create_recording("roob", "roob", rights="CC BY", model_name="so-1") for _ in range(5)]
    drain_outbox()
    response = client.get("/api/v1/search/hits.jsonl?q=roob", headers={"Accept-Encoding": "gzip"})
    assert response.is_async
    lines = read_lines(response)
    expected = [(public_id, start) for public_id in get_ids(*recordings) for start in (0, 10)]
    assert sorted((line["recording"]["id"], line["start"]) for line in lines) == expected
    provenance = {"rights": "CC BY", "model_name": "so-1", "transcript_status": "imported"}
    assert provenance.items() <= lines[0]["recording"].items()


def test_an_export_notices_withdrawals_and_revocations_after_it_started(client, librarian):
    first, second = (create_recording(text, collection="Wararka") for text in ("roob", "abaar"))
    url = f"/api/v1/collections/{first.collection.slug}/transcripts.jsonl"
    public_response, staff_response = client.get(url), librarian.get(url)
    set_access([second], Access.CATALOG_ONLY)
    librarian.user.api_tokens.all().delete()

    assert [line["segments"][0]["text"] for line in read_lines(public_response)] == ["roob"]
    with pytest.raises(AbortedResponseError):
        read_lines(staff_response)

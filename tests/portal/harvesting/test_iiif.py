import json
from dataclasses import replace

import jsonschema
import pytest

from ingest.description.cataloging import apply_metadata
from ingest.models import Access, Chapter, Tier
from ingest.retrieval.indexing import drain_outbox
from ingest.transcripts.chapters import replace_chapters
from ingest.transcripts.passages import append_passages
from portal.iiif import collections, content_search
from tests.ingest.description.test_cataloging import COMPLETE_METADATA
from tests.ingest.factories import build_segment, create_recording
from tests.portal.access.sample_archive import MARKERS, REDACTED_WORD, build_archive
from tests.portal.pages.links import parse_page
from tests.portal.tones import attach_audio

pytestmark = pytest.mark.usefixtures("archive")

ARCHIVE_URL = "/iiif/collection.json"


@pytest.fixture
def recording():
    recording = create_recording(build_segment("xalay roob badan", 1.0, speaker="Aamina"), "roob kale")
    attach_audio(attach_audio(recording, 6.0), 6.0)
    append_passages(recording, [build_segment("il a plu", 1.0, "fr")], Tier.TRANSLATION)
    replace_chapters(recording, [Chapter(start=0.0, title="Hordhac"), Chapter(start=9.5, title="Cimilo")])
    changes = {"rights": "https://creativecommons.org/licenses/by/4.0/", "date": "1977-06"}
    metadata = replace(COMPLETE_METADATA, description="<b>Qoraal</b>", extra_fields={"A": "deeq"}, **changes)
    apply_metadata(recording, metadata, None)
    drain_outbox()
    return recording


def get_manifest_url(recording):
    return f"http://testserver/iiif/recordings/{recording.public_id}/manifest.json"


def fetch_document(client, url, **parameters):
    response = client.get(url, parameters or None)
    assert (response.status_code, response["Access-Control-Allow-Origin"]) == (200, "*"), url
    return response.json()


def list_manifest_urls(client, url):
    return [
        manifest_url
        for item in fetch_document(client, url)["items"]
        for manifest_url in (
            [item["id"]] if item["type"] == "Manifest" else list_manifest_urls(client, item["id"])
        )
    ]


def test_the_recording_page_links_a_manifest_with_its_audio_text_and_contents(client, recording):
    [url] = parse_page(client.get(recording.get_absolute_url())).xpath("//a[.='manifest.json']/@href")
    manifest = fetch_document(client, url)
    [canvas] = manifest["items"]
    captions, transcript, translation = canvas["annotations"]
    fields = {entry["label"]["en"][0]: entry for entry in manifest["metadata"]}

    assert (manifest["id"], manifest["label"]) == (url, {"none": ["Gabay"]})
    assert manifest["summary"] == {"none": ["<span>&lt;b&gt;Qoraal&lt;/b&gt;</span>"]}
    assert manifest["rights"] == "http://creativecommons.org/licenses/by/4.0/"
    assert (fields["Date"]["value"]["fr"], fields["Places"]["label"]["fr"]) == (["juin 1977"], ["Lieux"])
    assert fields["Places"]["value"] == {"none": ["Djibouti", "Dikhil"]}
    assert "deeq" not in json.dumps(manifest)
    assert canvas["duration"] == pytest.approx(12, abs=0.1)
    for page, content_type in ((canvas["items"][0], "audio/mpeg"), (captions, "text/vtt")):
        response = client.head(page["items"][0]["body"]["id"])
        assert response["Content-Type"].startswith(content_type)
        assert response["Access-Control-Allow-Origin"] == "*"
    assert [
        (item["body"]["value"], item["body"]["language"], item["target"].removeprefix(canvas["id"]))
        for page in (transcript, translation)
        for item in fetch_document(client, page["id"])["items"]
    ] == [
        ("xalay roob badan", "so", "#t=1,2.5"),
        ("roob kale", "so", "#t=10,11"),
        ("il a plu", "fr", "#t=1,2.5"),
    ]
    chapters, sides = (item["items"] for item in manifest["structures"])
    assert [item["label"]["none"] for item in chapters] == [["Hordhac"], ["Cimilo"]]
    assert chapters[0]["items"][0]["id"] == f"{canvas['id']}#t=0,9.5"
    assert [item["label"]["en"] for item in sides] == [["Side 1"], ["Side 2"]]


def test_every_document_validates_against_the_schema(client, recording, shared_directory, monkeypatch):
    monkeypatch.setattr(collections, "PART_SIZE", 1)
    schema = json.loads((shared_directory / "formats" / "schemas" / "iiif_3_0.json").read_bytes())
    validator = jsonschema.Draft7Validator(schema)
    manifests = [
        fetch_document(client, get_manifest_url(item))
        for item in (recording, create_recording(), create_recording("roob", rights="Ask first"))
    ]
    archive = fetch_document(client, ARCHIVE_URL)
    references = [*archive["items"], *manifests[0]["items"][0]["annotations"][1:]]
    documents = [*manifests, archive, *(fetch_document(client, item["id"]) for item in references)]
    # The schema covers Presentation only, so the two pages of a search response are validated separately.
    hits = fetch_document(client, manifests[0]["service"][0]["id"], q="roob")
    documents += [*hits.pop("annotations"), hits | {"@context": archive["@context"]}]

    assert len(documents) == 11
    for document in documents:
        validator.validate(document)
    assert not validator.is_valid(manifests[0] | {"label": "Gabay"})


def test_json_ld_is_sent_on_request(client):
    response = client.get(ARCHIVE_URL, headers={"Accept": "application/ld+json"})
    expected = 'application/ld+json;profile="http://iiif.io/api/presentation/3/context.json"'
    assert response["Content-Type"] == expected and "Accept" in response["Vary"].split(", ")


@pytest.mark.parametrize("part_size", [2, 500])
def test_the_collections_reach_each_playable_recording_once(client, monkeypatch, part_size):
    monkeypatch.setattr(collections, "PART_SIZE", part_size)
    recordings = [create_recording(collection=name) for name in ("A", "A", "A", "B", None, None, None)]
    create_recording(collection="A", duration=0)
    hidden = create_recording(collection="C", access=Access.CATALOG_ONLY)

    assert list_manifest_urls(client, ARCHIVE_URL) == list(map(get_manifest_url, recordings))
    assert client.get(f"/iiif/collections/{hidden.collection.slug}/collection.json").status_code == 404
    assert [client.get(ARCHIVE_URL, {"part": part}).status_code for part in ("9", "0", "a")] == [
        404,
        400,
        400,
    ]


def test_search_gives_the_time_and_context_of_each_word(client, recording):
    create_recording("roob")
    drain_outbox()
    manifest = fetch_document(client, get_manifest_url(recording))
    url, canvas_id = manifest["service"][0]["id"], manifest["items"][0]["id"]
    page = fetch_document(client, url, q="roob", user="a", motivation="painting supplementing")

    assert [item["target"] for item in page["items"]] == [f"{canvas_id}#t=1.5,2", f"{canvas_id}#t=10,10.5"]
    target = page["annotations"][0]["items"][0]["target"]
    [selector] = target["selector"]
    assert target["source"] == page["items"][0]["id"]
    assert (selector["prefix"], selector["exact"]) == ("xalay ", "roob")
    assert selector["suffix"].startswith(" badan")
    assert page["ignored"] == ["user"]
    assert fetch_document(client, url, q="roob", motivation="painting")["items"] == []
    assert [client.get(f"{url}?{query}").status_code for query in ("", "q=a&page=99999")] == [400, 400]


def test_a_collection_search_pages_through_its_own_recordings(client, monkeypatch):
    monkeypatch.setattr(content_search, "RECORDINGS_PER_PAGE", 2)
    recordings = [create_recording("roob", collection=name) for name in "AAAB"]
    drain_outbox()
    collection = fetch_document(client, fetch_document(client, ARCHIVE_URL)["items"][0]["id"])
    first = fetch_document(client, collection["service"][0]["id"], q="roob")
    last = fetch_document(client, first["next"]["id"])

    assert "next" not in last and (last["prev"]["id"], first["partOf"]["last"]["id"]) == (
        first["id"],
        last["id"],
    )
    manifest_urls = [item["target"]["partOf"]["id"] for item in first["items"] + last["items"]]
    assert sorted(manifest_urls) == sorted(map(get_manifest_url, recordings[:3]))


@pytest.mark.parametrize("is_index_current", [True, False])
def test_search_leaks_nothing_private_catalog_only_or_redacted(client, is_index_current):
    recordings = build_archive(is_index_current).recordings
    for state, (_metadata_word, content_word) in MARKERS.items():
        recording, is_public = recordings[state], state in ("public", "redacted")
        # Until it is indexed again, search withholds the whole of a newly redacted recording.
        has_hits = is_public and (is_index_current or state == "public")
        for scope in ("", f"collections/{recording.collection.slug}/", f"recordings/{recording.public_id}/"):
            responses = [
                client.get(f"/iiif/{scope}search", {"q": word}) for word in (content_word, REDACTED_WORD)
            ]
            if scope and not is_public:
                assert [response.status_code for response in responses] == [404, 404]
                continue
            assert [bool(response.json()["items"]) for response in responses] == [has_hits, False]
            assert REDACTED_WORD not in responses[0].text
            assert is_public or recording.public_id not in responses[0].text

import pytest

from ingest.jobs.worker import Worker
from ingest.models import Job, Recording
from ingest.retrieval.indexing import drain_outbox
from tests.ingest.commands import invoke_raadi
from tests.ingest.factories import create_recording
from tests.ingest.media import write_transcribed_speech
from tests.portal.api.clients import get_url, list_error_fields

pytestmark = pytest.mark.usefixtures("archive")


def count_results(client, query):
    drain_outbox()
    return client.get("/api/v1/search/", {"q": query}).json()["count"]


def test_a_correction_is_applied_once_conflicts_with_a_stale_one_and_is_undone(client, transcriber):
    recording = create_recording("roob")
    url = get_url(recording, "segments/")
    assert transcriber.get(url).status_code == 404
    transcriber.user.assigned_recordings.add(recording)
    assert transcriber.get("/api/v1/assignments/").json()["results"][0]["id"] == recording.public_id
    response = transcriber.get(url)
    (segment,) = response.json()["segments"]
    change = {"replaced_ids": [segment["id"]], "segments": [segment | {"text": "abaar"}]}

    revision = transcriber.post(url, change | {"change_id": "1"}).json()
    assert transcriber.post(url, change | {"change_id": "1"}).json() == revision
    assert transcriber.post(url, change).status_code == 409
    assert transcriber.post(url, change, headers={"If-Match": response["ETag"]}).status_code == 412
    assert count_results(client, "abaar") == 1
    assert transcriber.get(get_url(recording, "revisions/")).json()["results"] == [revision]

    transcriber.post(get_url(recording, f"revisions/{revision['id']}/restore/"))
    assert (count_results(client, "abaar"), count_results(client, "roob")) == (0, 1)


def test_a_redaction_withholds_words_and_chapters(client, librarian, transcriber):
    recording = create_recording("subax", "roob")
    url = get_url(recording, "chapters/")
    assert transcriber.post(url, {"start": 0, "title": "Hordhac"}).status_code == 404
    chapter = librarian.post(url, {"start": 0, "title": "Hordhac"}).json()
    chapter = librarian.put(f"{url}{chapter['id']}/", chapter | {"title": "Cimilo"}).json()
    assert client.get(url).json()["chapters"] == [chapter]
    assert (chapter["title"], chapter["end"]) == ("Cimilo", recording.duration)

    assert list_error_fields(librarian.post(url, {"start": 99, "title": "Dhammaad"})) == ["start"]
    assert list_error_fields(librarian.post(get_url(recording, "redactions/"), {"start": 9, "end": 8})) == [
        "end"
    ]
    redaction = librarian.post(get_url(recording, "redactions/"), {"start": 9, "end": 11}).json()
    assert (client.get(url).json()["chapters"], count_results(client, "roob")) == ([], 0)
    assert librarian.get(f"{url}?include_withheld=true").json()["chapters"] == [chapter]

    librarian.delete(get_url(recording, f"redactions/{redaction['id']}/"))
    librarian.delete(f"{url}{chapter['id']}/")
    assert (client.get(url).json()["chapters"], count_results(client, "roob")) == ([], 1)


def test_an_accepted_suggestion_corrects_the_transcript(client, librarian, transcriber):
    recording = create_recording("roob")
    transcriber.post(get_url(recording, "suggestions/"), {"start": 0, "text": "abaar"})
    private_url = get_url(create_recording("roob", access="private"), "suggestions/")
    assert transcriber.post(private_url, {"start": 0, "text": "abaar"}).status_code == 404
    (suggestion,) = librarian.get("/api/v1/suggestions/").json()["results"]
    url = f"/api/v1/suggestions/{suggestion['id']}/decision/"
    assert librarian.post(url, {"is_accepted": True}).json()["status"] == "accepted"
    assert librarian.post(url, {"is_accepted": False}).status_code == 400
    assert count_results(client, "abaar") == 1


def test_vocabulary_and_judgments_change_search(client, librarian):
    recording = create_recording("Obokh")
    entry = librarian.post("/api/v1/vocabulary/", {"language": "so", "text": "Obokh"}).json()
    url = f"/api/v1/vocabulary/{entry['id']}/"
    changed_entry = entry | {"variants": ["Hayyu"]}
    assert count_results(client, "Hayyu") == 0
    assert librarian.put(url, changed_entry).json() == changed_entry
    assert librarian.get("/api/v1/vocabulary/").json()["results"] == [changed_entry]
    assert count_results(client, "Hayyu") == 1
    librarian.delete(url)
    assert count_results(client, "Hayyu") == 0

    judgment = {"query_key": "obokh", "start": 0, "end": 0.5, "is_correct": False}
    librarian.post(get_url(recording, "judgments/"), judgment)
    assert count_results(client, "Obokh") == 0


def test_repeating_every_request_of_an_upload_stores_one_recording(client, librarian, tmp_path):
    audio_path = write_transcribed_speech(tmp_path / "tape.wav")
    paths = [audio_path, audio_path.with_suffix(".vtt")]
    body = {"files": [{"name": path.name, "size": path.stat().st_size} for path in paths], "language": "sw"}
    assert list_error_fields(librarian.post("/api/v1/uploads/", body | {"language": "?"})) == ["language"]
    first, second = (librarian.post("/api/v1/uploads/", body | {"publish": True}).json() for _ in range(2))
    assert first == second
    url = f"/api/v1/uploads/{first['id']}/"
    assert librarian.post(f"{url}finish/").status_code == 400
    for index, path in enumerate(paths):
        for expected_status in (200, 409):
            response = librarian.put(f"{url}files/{index}/", path.read_bytes(), content_type="audio/wav")
            assert (response.status_code, response.json()["offset"]) == (expected_status, path.stat().st_size)
    first, second = (librarian.post(f"{url}finish/").json() for _ in range(2))
    assert first == second

    with Worker() as worker:
        worker.complete_job(first["job"]["id"], lambda fraction: None)
    upload = librarian.get(url).json()
    assert (upload["job"]["status"], upload["recordings"]) == (
        "succeeded",
        [Recording.objects.get().public_id],
    )
    assert count_results(client, "roob") == 1


def test_jobs_are_listed_and_controlled(librarian):
    recording = create_recording()
    url = f"/api/v1/jobs/{Job.objects.create(recording=recording).pk}/"
    Job.objects.create(kind="store_upload")
    assert librarian.patch(url, {"priority": 1}).json()["priority"] == 1
    job = librarian.post(f"{url}pause/").json()
    assert (job["status"], job["recording"]) == ("paused", recording.public_id)
    assert librarian.post(f"{url}retry/").status_code == 400
    for query in ({"status": "paused"}, {"recording": recording.public_id}):
        assert librarian.get("/api/v1/jobs/", query).json()["results"] == [job]
    assert len(librarian.get("/api/v1/jobs/").json()["results"]) == 2
    assert librarian.post(get_url(recording, "decode/")).status_code == 400


@pytest.mark.parametrize("analysis", ["normalize", "stems", "roots", "phones"])
def test_text_analysis_equals_the_commands(client, tmp_path, analysis):
    text = "Roobka 1977\nBuugaagta"
    (tmp_path / "text.txt").write_text(text, "utf-8")
    expected = invoke_raadi("text", analysis, "--language", "so", tmp_path / "text.txt").stdout.splitlines()
    body = {"text": text, "language": "so", "analysis": analysis}
    lines = client.post("/api/v1/text/", body, content_type="application/json").json()["lines"]
    assert [" ".join(line) for line in lines] == expected

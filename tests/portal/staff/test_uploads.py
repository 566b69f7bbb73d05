import asyncio
import json
import shutil

import pytest
from django.template.loader import render_to_string
from django.urls import reverse

from asr.audio import probe_audio
from ingest.jobs.worker import Worker
from ingest.models import Access, Job, JobStatus, Recording, Role, Upload
from ingest.uploads import receiving
from ingest.uploads.expiry import expire_uploads
from ingest.uploads.wav_header import build_wav_header
from portal import body_limit
from tests.ingest.factories import create_recording
from tests.ingest.media import write_speech, write_transcribed_speech

pytestmark = pytest.mark.usefixtures("archive")


@pytest.fixture
def client(librarian_client):
    return librarian_client


def start_upload(client, sizes, query="", **values):
    entries = [{"name": name, "size": size, "modified": 1} for name, size in sizes.items()]
    values = {"declared_files": json.dumps(entries), "language": "sw"} | values
    return client.post(reverse("staff:upload_start") + query, values)


def send_chunk(client, url, offset, content, index=0):
    return client.put(f"{url}?index={index}&offset={offset}", content)


def run_job():
    with Worker() as worker:
        return worker.complete_job(Job.objects.get(kind="store_upload").pk, lambda fraction: None)


def upload_files(client, paths, **values):
    url = start_upload(client, {path.name: path.stat().st_size for path in paths}, **values).json()["url"]
    for index, path in enumerate(paths):
        send_chunk(client, url, 0, path.read_bytes(), index)
    assert client.post(url).status_code == 200
    return run_job()


def test_an_upload_resumes_after_lost_and_repeated_chunks(client, tmp_path):
    content = write_speech(tmp_path / "tape.wav").read_bytes()
    url = start_upload(client, {"tape.wav": len(content)}).json()["url"]
    send_chunk(client, url, 0, content[:1000])

    assert start_upload(client, {"tape.wav": len(content)}).json() == {"url": url, "offsets": [1000]}
    for offset in (0, 2000):
        response = send_chunk(client, url, offset, content[offset : offset + 1000])
        assert (response.status_code, response.json()) == (409, {"offset": 1000})
    assert "not complete" in client.post(url).json()["error"]
    send_chunk(client, url, 1000, content[1000:])
    assert [client.post(url).status_code for _ in range(2)] == [200, 200]
    run_job()

    recording = Recording.objects.get()
    assert (recording.masters.get().path.read_bytes(), recording.access) == (content, Access.PRIVATE)
    assert not Upload.objects.get().directory.exists()


def test_sides_a_transcript_and_a_catalog_arrive_together(client, tmp_path):
    write_speech(tmp_path / "in" / "K7_A.wav")
    write_transcribed_speech(tmp_path / "in" / "K7_B.wav", "mvua", seed=1)
    (tmp_path / "in" / "list.csv").write_text("Identifier,Title\nK7,Habari\n", encoding="utf-8")

    job = upload_files(client, sorted((tmp_path / "in").iterdir()), publish="on")

    recording = Recording.objects.get()
    assert (job.error, recording.title, recording.access) == ("", "Habari", Access.PUBLIC)
    assert (recording.masters.count(), recording.passages.get().text) == (2, "mvua")
    assert "Habari" in client.get(reverse("staff:upload")).text
    report = render_to_string("staff/parts/quality_report.html", {"recording": recording})
    assert "K7_A.wav" in report and "LUFS" in report


def test_a_bad_file_fails_the_job_by_name_and_the_rest_go_in(client, tmp_path):
    (tmp_path / "bad.mp3").write_bytes(b"not audio")
    recording = create_recording()

    paths = [tmp_path / "bad.mp3", write_speech(tmp_path / "good.wav")]
    job = upload_files(client, paths, query=f"?recording={recording.public_id}")

    assert (job.status, job.error.split(":")[0]) == (JobStatus.FAILED, "bad.mp3")
    assert recording.masters.get().original_name == "good.wav"
    assert Upload.objects.get().list_paths()[0].read_bytes() == b"not audio"


@pytest.mark.parametrize(
    ("sizes", "expected_cause"),
    [
        ({"a.wav": receiving.MAX_FILE_SIZE + 1}, "limit of 200 GB"),
        ({"a.wav": 10**9}, "only 1.0 GB free"),
        ({"a.wav": 1, "A.WAV": 1}, "Two files"),
        ({"a" * 300: 1}, "240 bytes"),
        ({f"{index}.wav": 1 for index in range(2001)}, "2000 files"),
        ({"a.wav": "large"}, "a name and a size"),
    ],
)
def test_an_upload_past_a_limit_is_refused_before_any_transfer(client, monkeypatch, sizes, expected_cause):
    usage = shutil.disk_usage(".")._replace(free=10**9)
    monkeypatch.setattr("shutil.disk_usage", lambda path: usage)

    assert expected_cause in start_upload(client, sizes).json()["error"]
    assert not Upload.objects.exists()


def test_a_chunk_stays_inside_its_own_declared_file(client, log_in_client):
    url = start_upload(client, {"../x/..\\a.wav": 3, "nul": 1}).json()["url"]
    upload = Upload.objects.get()

    assert send_chunk(client, url, 0, b"1234").status_code == 400
    assert send_chunk(client, url, 0, b"1", index=-1).status_code == 400
    assert send_chunk(log_in_client(Role.LIBRARIAN, "other"), url, 0, b"1").status_code == 404
    assert sorted(path.name for path in upload.directory.iterdir()) == ["_._x_.._a.wav", "_nul"]


def test_an_abandoned_capture_is_ingested_and_an_abandoned_upload_is_removed(client, monkeypatch):
    values = {"name": "K7", "side": "B", "sample_rate": 8000, "channel_count": 2, "language": "sw"}
    transfer = client.post(reverse("staff:capture_start"), values).json()
    send_chunk(client, transfer["url"], transfer["offsets"][0], bytes(6 * 8000 + 4))
    start_upload(client, {"a.wav": 5})
    upload_directory = Upload.objects.latest("pk").directory

    expire_uploads()
    assert (Upload.objects.count(), Job.objects.count()) == (2, 0)
    monkeypatch.setattr("ingest.uploads.expiry.measure_idle_seconds", lambda upload: 1e7)
    expire_uploads()
    expire_uploads()
    run_job()

    master = Recording.objects.get().masters.get()
    assert (master.duration, master.side_number, master.byte_count) == (1, 2, 80 + 6 * 8000)
    assert not upload_directory.exists()


def test_a_capture_beyond_4_gb_is_an_rf64_file(tmp_path):
    with (tmp_path / "tape.wav").open("wb") as file:
        file.write(build_wav_header(96000, 2, 9000 * 96000 * 6) + bytes(600_000))

    assert probe_audio(tmp_path / "tape.wav").duration == 9000


@pytest.mark.parametrize("headers", [[(b"content-length", b"101")], []], ids=["declared", "chunked"])
def test_a_request_body_past_the_limit_is_refused_before_it_is_stored(monkeypatch, headers):
    monkeypatch.setattr(body_limit, "MAX_BODY_SIZE", 100)
    received, sent = [], []

    async def read_body(scope, receive, send):
        while (message := await receive())["type"] == "http.request":
            received.append(message["body"])

    async def receive():
        return {"type": "http.request", "body": bytes(60), "more_body": True}

    async def send(message):
        sent.append(message)

    asyncio.run(body_limit.BodyLimitMiddleware(read_body)({"headers": headers}, receive, send))

    assert (sent[0]["status"], len(received)) == (413, 0 if headers else 1)

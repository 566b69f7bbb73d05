"""Real clients against a running server: the manual's examples, and Schemathesis."""

import os
import re
import subprocess
import sys

import httpx
import pytest

from ingest.models import Job, Upload
from ingest.retrieval.indexing import drain_outbox
from tests.ingest.factories import create_recording
from tests.ingest.media import write_transcribed_speech
from tests.portal.access.sample_archive import build_archive
from tests.portal.browser.conftest import portal_url, server  # noqa: F401

pytestmark = pytest.mark.service

DOCUMENTED_ORIGIN = "http://127.0.0.1:8000"


@pytest.fixture
def origin(portal_url, monkeypatch):  # noqa: F811
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return portal_url


@pytest.fixture
def read_examples(origin, librarian, pytestconfig, monkeypatch):
    create_recording("bisha ramadaan", collection="Wararka", rights="CC BY")
    drain_outbox()
    monkeypatch.setenv("TOKEN", librarian.secret)
    text = (pytestconfig.rootpath / "docs" / "api.md").read_text("utf-8").replace(DOCUMENTED_ORIGIN, origin)
    return lambda language: re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def test_each_curl_example_succeeds(read_examples):
    commands = "".join(read_examples("sh")).splitlines()
    outputs = [
        subprocess.run(f"{command} --fail --compressed", shell=True, check=True, capture_output=True).stdout
        for command in commands
    ]
    assert len(outputs) >= 6 and all(output.startswith(b"{") for output in outputs)
    assert sum(b"ramadaan" in output for output in outputs) == 3


def test_each_python_example_has_its_effect(read_examples, tmp_path, monkeypatch, capsys):
    write_transcribed_speech(tmp_path / "tape.wav")
    monkeypatch.chdir(tmp_path)
    variables = {}
    exec("".join(read_examples("python")), variables)

    assert capsys.readouterr().out == "bisha ramadaan []\nCC BY 1\n"
    assert list(variables["mirror"]) == [variables["recording_id"]]
    assert variables["api"].get(f"recordings/{variables['recording_id']}/").json()["date"] == "1978-03-03"
    assert variables["revision"]["after"][0]["text"] == "bisha ramadaan ayaa timid"
    assert Job.objects.get(pk=variables["job"]["id"]).kind == "store_upload"
    assert Upload.objects.get().list_paths()[0].read_bytes() == (tmp_path / "tape.wav").read_bytes()


def test_schemathesis_finds_no_server_error_or_schema_mismatch(origin, librarian, tmp_path):
    from drf_spectacular.validation import validate_schema

    sample = build_archive()
    recording = sample.recordings["private"]
    Upload.objects.all().delete()
    upload = librarian.post("/api/v1/uploads/", {"files": [{"name": "tape.wav", "size": 1000}]}).json()
    segments_url = f"/api/v1/recordings/{recording.public_id}/segments/"
    correction = {"replaced_ids": [], "segments": [{"start": 3, "end": 3.5, "text": "roob"}]}
    # Without these, almost every generated URL would be a 404.
    path_values = {
        **{name: sample.arguments[name] for name in ("collection_slug", "entry_id", "suggestion_id")},
        "public_id": recording.public_id,
        "chapter_id": recording.chapters.get().pk,
        "revision_id": librarian.post(segments_url, correction).json()["id"],
        "upload_id": upload["id"],
        "index": 0,
        "job_id": Job.objects.create(kind="store_upload").pk,
    }
    lines = [f'"path.{name}" = {value!r}' for name, value in path_values.items()]
    (tmp_path / "schemathesis.toml").write_text("\n".join(["[parameters]", *lines]), "utf-8")
    validate_schema(httpx.get(f"{origin}/api/v1/schema/").json())

    # Deletions run last, so that the other operations find their objects.
    for selection in ("--exclude-method", "--include-method"):
        command = [
            *(
                sys.executable,
                "-m",
                "schemathesis.cli",
                "run",
                f"{origin}/api/v1/schema/",
                selection,
                "DELETE",
            ),
            *("--header", f"Authorization: Bearer {librarian.secret}", "--seed", "1", "--phases", "fuzzing"),
            *(
                "--max-examples",
                os.environ.get("SCHEMATHESIS_EXAMPLES", "25"),
                "--generation-database",
                "none",
            ),
            *("--checks", "not_a_server_error,content_type_conformance,response_schema_conformance"),
            *("--suppress-health-check", "all", "--no-shrink"),
        ]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
        assert result.returncode == 0, result.stdout + result.stderr
        assert re.search(r"Tested: [1-9]", result.stdout), result.stdout

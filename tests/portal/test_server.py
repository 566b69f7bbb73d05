import socket

import httpx
import psutil
import pytest
from click.testing import CliRunner

from portal.cli import cli
from tests.portal.processes import query_database, serve_portal, wait_until


def find_worker(server):
    children = psutil.Process(server.pid).children()
    return next((child for child in children if "--multiprocessing-fork" in read_arguments(child)), None)


def read_arguments(process):
    try:
        return process.cmdline()
    except psutil.NoSuchProcess:
        return []


def test_an_unknown_host_is_told_about_the_public_url_without_a_traceback(archive, client, caplog):
    response = client.get("/", headers={"Host": "other.example"})

    assert response.status_code == 400
    assert "RAADI_PUBLIC_URL" in response.text
    assert "'other.example'. To serve that address, set RAADI_PUBLIC_URL." in caplog.text
    assert "Traceback" not in caplog.text


def test_a_port_in_use_gives_a_clear_error():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        result = CliRunner().invoke(cli, ["serve", "--port", str(port)])

    assert result.exit_code == 1
    assert f"port {port} on 127.0.0.1 is already in use" in result.stderr


@pytest.mark.usefixtures("tiny_model")
def test_the_demo_serves_apart_from_the_archive_with_a_supervised_worker(tmp_path):
    with (
        serve_portal(tmp_path, "demo") as (server, url),
        httpx.Client(base_url=url, trust_env=False) as client,
    ):
        first_worker = wait_until(lambda: find_worker(server))
        first_worker.kill()

        results = client.get("/api/v1/search/?q=roob").json()["results"]
        audio_path = f"/recordings/{results[0]['recording']['id']}/audio.mp3"
        assert client.get(audio_path, headers={"Range": "bytes=0-1"}).status_code == 206

        sql = "SELECT 1 FROM ingest_recording WHERE transcript_status = 'machine'"
        wait_until(lambda: len(query_database(tmp_path / "demo", sql)) == 2)
        second_worker = find_worker(server)
        assert second_worker.pid != first_worker.pid

        server.kill()
        wait_until(lambda: not read_arguments(second_worker), timeout=20)

    assert [path.name for path in tmp_path.iterdir()] == ["demo"]

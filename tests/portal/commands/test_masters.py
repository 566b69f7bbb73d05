"""Referenced masters, the quality command, and the public audio samples."""

import csv
import json
import re

import numpy as np
import pytest
from click.testing import CliRunner

from ingest.audio.audio_stream import build_audio_stream
from ingest.jobs.worker import Worker
from ingest.models import Job, JobStatus, Master
from ingest.transcription import change_language
from portal.cli import cli
from tests.ingest.media import list_media_files, write_speech, write_wav

pytestmark = pytest.mark.usefixtures("archive", "tiny_model")


def invoke_raadi(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def test_an_offline_master_plays_and_relinks_by_checksum(archive, tmp_path):
    path = write_speech(tmp_path / "disk" / "tape.wav")
    content = path.read_bytes()
    invoke_raadi("ingest", path, "--no-copy", "--language", "sw")
    assert [file.suffix for file in list_media_files(archive)] == [".mp3", ".peaks"]
    write_speech(tmp_path / "new disk" / "tape.wav", seed=1)
    moved_path = path.rename(tmp_path / "new disk" / "renamed.wav")

    result = invoke_raadi("relink")
    stream = build_audio_stream(Master.objects.get().recording)
    assert (result.exit_code, result.stdout.split("\t")[::2]) == (1, ["offline", f"{path}\n"])
    assert len(stream.read_bytes(0, stream.size)) > 12_000

    assert invoke_raadi("relink", tmp_path / "new disk").exit_code == 0
    assert (Master.objects.get().path, moved_path.read_bytes()) == (moved_path, content)


def test_a_decode_that_failed_offline_is_queued_by_relinking(tmp_path):
    path = write_speech(tmp_path / "tape.wav")
    invoke_raadi("ingest", path, "--no-copy", "--language", "sw")
    moved_path = path.rename(tmp_path / "moved.wav")
    change_language(Master.objects.get().recording, "so")
    with Worker() as worker:
        assert "is offline" in worker.complete_job(Job.objects.get().pk, lambda fraction: None).error

    invoke_raadi("relink", moved_path)

    assert Job.objects.get().status == JobStatus.QUEUED


def test_ingesting_a_referenced_file_again_relinks_or_copies_it(archive, tmp_path):
    path = write_speech(tmp_path / "tape.wav")
    invoke_raadi("ingest", path, "--no-copy", "--language", "sw")
    moved_path = path.rename(tmp_path / "moved.wav")

    invoke_raadi("ingest", moved_path, "--no-copy")
    assert Master.objects.get().path == moved_path
    invoke_raadi("ingest", moved_path)

    assert Master.objects.get().path.is_relative_to(archive)
    assert Master.objects.get().path.read_bytes() == moved_path.read_bytes()


def test_the_quality_report_is_summarized_at_ingest_and_printed_on_request(tmp_path):
    noise = 0.1 * np.random.default_rng(0).standard_normal(32000)
    path = write_wav(tmp_path / "tape.wav", np.outer(noise, (1, 0)))

    assert "lists dead channel (channel 2)" in invoke_raadi("ingest", path, "--language", "sw").stderr

    assert "0:00-0:02       Dead channel: channel 2" in invoke_raadi("quality", path).stdout
    (report,) = json.loads(invoke_raadi("quality", "--json").stdout)["files"]
    assert report["findings"] == [{"kind": "dead_channel", "start": 0, "end": 2, "value": 2}]


def test_each_public_audio_sample_gives_its_expected_values(shared_directory):
    with (shared_directory / "formats" / "SOURCES.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["path"].startswith("audio/")]
    assert rows

    for row in rows:
        path = shared_directory / "formats" / row["path"]
        result = invoke_raadi("ingest", path, "--language", "sw")
        if row["expect"].startswith("refuse"):
            assert (result.exit_code, f"Error: {path}: " in result.stderr) == (1, True)
            continue
        expected = {name: float(value) for name, value in re.findall(r"(\w+)=([\d.]+)", row["expect"])}
        master = Master.objects.get(original_name=path.name)
        # FFmpeg's versions differ in how much of an AAC file's last frame they trim.
        assert master.duration == pytest.approx(expected["duration"], abs=0.01), path.name
        assert (master.channel_count, master.sample_rate) == (expected["channels"], expected["rate"])
        if "header_claims" in expected:
            assert f"declares {expected['header_claims']:.1f} s" in result.stderr

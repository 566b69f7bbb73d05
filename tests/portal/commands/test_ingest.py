import json
import signal
from itertools import pairwise

import pytest
from click.testing import CliRunner

from asr.errors import ModelError
from ingest.models import Access, Job, Recording
from portal.cli import cli
from tests.ingest.media import list_media_files, write_speech, write_transcribed_speech
from tests.portal.processes import query_database, run_raadi, start_raadi, wait_until

pytestmark = pytest.mark.usefixtures("archive", "tiny_model")
DURATION = 180


def invoke_raadi(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def search_titles(query):
    response = json.loads(invoke_raadi("search", query, "--json").stdout)
    return [result["recording"]["title"] for result in response["results"]]


def test_decoded_and_supplied_words_are_searchable_when_ingest_returns(tmp_path):
    write_speech(tmp_path / "tapes" / "decoded.wav", 5)
    write_transcribed_speech(tmp_path / "tapes" / "supplied.wav", "kalluun badan", seed=1)
    (tmp_path / "tapes" / "decoded.txt").write_text("qoraal aan cajaladda ku jirin", encoding="utf-8")
    (tmp_path / "tapes" / "decoded.json").write_text('{"camera": "none"}', encoding="utf-8")
    (tmp_path / "tapes" / "cover.jpg").write_bytes(b"\xff\xd8")

    result = invoke_raadi("ingest", tmp_path / "tapes", "--language", "so")

    assert result.exit_code == 0
    assert [line.split("\t")[1:] for line in result.stdout.splitlines()] == [
        ["private", "so", "0:05", "machine", "decoded"],
        ["private", "so", "0:02", "imported", "supplied"],
    ]
    assert all(
        text in result.stderr for text in ("decoded.txt does not align", "cover.jpg", "Transcribing: 100%")
    )
    decoded_word = Recording.objects.get(title="decoded").passages.get().text.split()[0]
    assert "decoded" in search_titles(decoded_word)
    assert search_titles("kalluun") == ["supplied"]


@pytest.mark.parametrize(
    ("content", "expected_cause"),
    [(b"This is not audio.\n" * 50, "not a supported audio"), (b"", "empty"), (None, "No such file")],
    ids=["text", "empty", "missing"],
)
def test_a_bad_file_gives_a_clear_error_and_leaves_nothing(archive, tmp_path, content, expected_cause):
    path = tmp_path / "tape.mp3"
    if content is not None:
        path.write_bytes(content)

    result = invoke_raadi("ingest", path, "--language", "so", "--publish")

    assert (result.exit_code, result.stdout) == (1, "")
    assert f"Error: {path}: " in result.stderr
    assert expected_cause in result.stderr
    assert (Recording.objects.count(), Job.objects.count(), list_media_files(archive)) == (0, 0, [])


def test_the_rest_of_a_batch_goes_in_after_a_bad_file_and_a_bad_transcript(tmp_path):
    bad_transcript = write_speech(tmp_path / "a.wav").with_suffix(".srt")
    bad_transcript.write_text("no cue here", encoding="utf-8")
    good_path = write_transcribed_speech(tmp_path / "b.wav", seed=1)

    result = invoke_raadi("ingest", tmp_path / "missing.mp3", tmp_path / "a.wav", good_path)

    assert result.exit_code == 1
    assert f"{bad_transcript}: the file has no timed text" in result.stderr
    assert search_titles("roob") == ["b"]
    assert Recording.objects.count() == 1


def test_a_language_without_a_model_is_stored_and_found_by_title(tmp_path):
    result = invoke_raadi("ingest", write_speech(tmp_path / "Habari za leo.wav"), "--language", "sw")

    assert result.exit_code == 0
    assert "no speech model for language=sw" in result.stderr
    assert search_titles("habari") == ["Habari za leo"]


def test_a_failed_model_download_keeps_the_master_and_the_same_command_retries(tmp_path, monkeypatch):
    def raise_error(language_code):
        raise ModelError("Cannot download the speech encoder")

    path = write_speech(tmp_path / "tape.wav")
    with monkeypatch.context() as patch:
        patch.setattr("asr.recognizer.load_recognizer", raise_error)
        result = invoke_raadi("ingest", path)

    assert result.exit_code == 1
    assert "tape.wav is stored but not transcribed: Cannot download" in result.stderr
    assert "\tmachine\t" in invoke_raadi("ingest", path).stdout


def test_a_dry_run_reports_each_file_and_stores_nothing(archive, tmp_path):
    paths = [write_speech(tmp_path / "a.wav"), write_transcribed_speech(tmp_path / "b.wav")]

    result = invoke_raadi("ingest", *paths, "--dry-run")

    assert (
        result.stdout == f"new\tund\ttranscribe\t{paths[0]}\nduplicate\tund\timport transcript\t{paths[1]}\n"
    )
    assert (Recording.objects.count(), list_media_files(archive)) == (0, [])


@pytest.mark.parametrize(("option", "value"), [("--language", "somali"), ("--date", "1977-13")])
def test_an_invalid_option_value_is_named(tmp_path, option, value):
    result = invoke_raadi("ingest", write_speech(tmp_path / "a.wav"), option, value)

    assert result.exit_code == 1
    assert value in result.stderr


def test_publish_and_unpublish_take_an_id_a_url_or_the_source_file(tmp_path):
    path = write_transcribed_speech(tmp_path / "a.wav")
    public_id = invoke_raadi("ingest", path).stdout.split()[0]

    assert "\tpublic\t" in invoke_raadi("publish", public_id).stdout
    invoke_raadi("unpublish", f"http://localhost:8000/recordings/{public_id}/?t=1")
    assert invoke_raadi("publish", path, "unknown").exit_code == 1
    assert Recording.objects.get().access == Access.PRIVATE
    invoke_raadi("publish", path)
    assert invoke_raadi("list").stdout.startswith(f"{public_id}\tpublic\t")


def test_ingest_resumes_without_duplicates_after_ctrl_c_and_after_a_kill(tmp_path):
    home_directory, path = tmp_path / "killed", write_speech(tmp_path / "long.wav", DURATION)

    def read_passages():
        return query_database(home_directory, 'SELECT id, start, "end" FROM ingest_passage ORDER BY start')

    # A shell starts background jobs with SIGINT ignored, which the child process would inherit.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    committed_passages = []
    for signal_number, expected_status in [(signal.SIGINT, "queued"), (signal.SIGKILL, "running")]:
        with start_raadi(home_directory, "ingest", path) as process:
            wait_until(lambda previous=committed_passages: len(read_passages()) > len(previous))
            process.send_signal(signal_number)
        committed_passages = read_passages()
        assert query_database(home_directory, "SELECT status FROM ingest_job") == [(expected_status,)]
    (lease_expiry,) = query_database(home_directory, "SELECT lease_expires_at FROM ingest_job")[0]

    output = run_raadi(home_directory, "ingest", path)

    passages = read_passages()
    assert "\tmachine\t" in output
    assert len(passages) > len(committed_passages)
    assert passages[: len(committed_passages)] == committed_passages
    # The sound never pauses, so a repeated or a lost chunk would show as an overlap or a gap.
    assert all(0 <= following[1] - previous[2] < 0.5 for previous, following in pairwise(passages))
    assert (passages[0][1], passages[-1][2]) == pytest.approx((0, DURATION), abs=0.5)
    assert query_database(home_directory, "SELECT datetime('now')")[0][0] < lease_expiry

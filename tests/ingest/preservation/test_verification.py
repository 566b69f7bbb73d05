import datetime
import shutil

import pytest
from django.conf import settings
from django.utils import timezone

from ingest.audio.storage import get_access_copy_path
from ingest.models import EventKind, Master, OutboxEntry, PreservationEvent, Recording
from ingest.preservation.summary import summarize_fixity
from ingest.preservation.verification import run_scheduled_checks
from ingest.retrieval.backend import get_backend
from ingest.retrieval.indexing import drain_outbox
from tests.ingest.commands import invoke_raadi, search_titles
from tests.ingest.factories import create_recording
from tests.ingest.media import write_transcribed_speech


@pytest.fixture
def master(archive, tmp_path):
    invoke_raadi("ingest", write_transcribed_speech(tmp_path / "tape.wav", duration=0.5))
    return Master.objects.get()


def flip_last_bit(path):
    content = path.read_bytes()
    path.chmod(0o600)
    path.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))


def list_problems(*arguments):
    lines = invoke_raadi("verify", *arguments, expected_status=1).stdout.splitlines()[:-1]
    return [tuple(line.split("\t")) for line in lines]


def list_check_outcomes():
    checks = PreservationEvent.objects.filter(kind=EventKind.FIXITY_CHECK).order_by("pk")
    return list(checks.values_list("outcome", flat=True))


def test_an_intact_archive_passes_and_each_check_is_logged(master):
    assert summarize_fixity().last_checked_at is None

    assert invoke_raadi("verify").stdout == "1 master(s) checked, 0 problem(s) found\n"

    summary = summarize_fixity()
    assert (summary.is_healthy, summary.checked_count, bool(summary.last_checked_at)) == (True, 1, True)
    assert list_check_outcomes() == ["ok"]


def test_an_altered_master_is_named_until_it_is_ingested_again(master):
    flip_last_bit(master.path)

    [(outcome, description)] = list_problems()

    assert outcome == "altered"
    assert "tape.wav" in description and master.recording.public_id in description
    assert summarize_fixity().problem_counts == [("Altered", 1)]
    invoke_raadi("ingest", master.source_path)
    invoke_raadi("verify")
    assert summarize_fixity().is_healthy


def test_missing_and_orphaned_files_are_listed_and_never_deleted(master):
    orphan_path = master.path.rename(master.path.with_name("0" * 64 + ".wav"))

    problems = list_problems("--repair")

    assert [outcome for outcome, _description in problems] == ["missing", "orphaned"]
    assert str(orphan_path) in problems[1][1] and orphan_path.exists()


def test_an_unplugged_disk_is_offline_not_missing(archive, tmp_path):
    invoke_raadi(
        "ingest", write_transcribed_speech(tmp_path / "disk" / "tape.wav", duration=0.5), "--no-copy"
    )
    shutil.rmtree(tmp_path / "disk")

    assert [outcome for outcome, _description in list_problems("--quick")] == ["offline"]


def test_a_faulty_access_copy_and_index_are_found_and_repaired(master):
    get_access_copy_path(master.checksum).write_bytes(b"truncated")
    surplus = create_recording("geel")
    drain_outbox()
    surplus.delete()
    OutboxEntry.objects.all().delete()
    with get_backend().open_writer() as writer:
        writer.delete_recordings([master.recording_id])

    descriptions = "\n".join(description for _outcome, description in list_problems())

    assert "has the wrong size" in descriptions
    assert f"absent or outdated, such as {master.recording.public_id}" in descriptions
    assert "1 recording(s) that the database does not" in descriptions
    invoke_raadi("verify", "--repair")
    assert search_titles("roob") == ["tape"]


def test_a_missing_index_is_a_problem(master):
    shutil.rmtree(settings.INDEX_DIRECTORY)

    assert list_problems() == [("inconsistent", "search index: it is missing or outdated")]


def test_the_schedule_reads_a_master_only_when_it_is_due_or_visibly_changed(master):
    run_scheduled_checks()
    assert list_check_outcomes() == []

    Recording.objects.update(created_at=timezone.now() - datetime.timedelta(days=91))
    for _start in range(2):
        run_scheduled_checks()
    assert list_check_outcomes() == ["ok"]

    moved_path = master.path.rename(settings.RAADI_HOME / "moved")
    for _start in range(2):
        run_scheduled_checks()
    moved_path.rename(master.path)
    run_scheduled_checks()
    assert list_check_outcomes() == ["ok", "missing", "ok"]
    assert PreservationEvent.objects.filter(kind=EventKind.ARCHIVE_CHECK).count() == 1

import pytest

from ingest.administration.deletion import delete_recordings
from ingest.models import Job, JobPriority, JobStatus
from tests.ingest.factories import create_recording
from tests.portal.staff.forms import submit_form


def create_job(title="Warka", **fields):
    return Job.objects.create(recording=create_recording(title=title), total=7200, **fields)


def list_titles(client, **parameters):
    return [row["job"].subject for row in client.get("/staff/jobs/", parameters).context["rows"]]


@pytest.mark.parametrize("path", ["/staff/jobs/", "/staff/dashboard/", "/staff/jobs/summary/"])
def test_jobs_show_progress_estimate_and_failure_cause(librarian_client, path):
    create_job(status=JobStatus.RUNNING, progress=1800, rate=10)
    create_job(status=JobStatus.FAILED, error="the disk is <full>")

    text = librarian_client.get(path).text

    assert '<progress value="0.250"' in text
    assert "Done in about 9 min" in text
    assert "the disk is &lt;full&gt;" in text


def test_jobs_are_listed_in_queue_order(librarian_client):
    create_job("Normal")
    create_job("High", priority=JobPriority.HIGH)
    create_job("Failed", status=JobStatus.FAILED)
    create_job("Running", status=JobStatus.RUNNING)
    create_job("Done", status=JobStatus.SUCCEEDED)
    delete_recordings([create_job("Deleted").recording], None)

    assert list_titles(librarian_client) == ["Running", "Failed", "High", "Normal"]
    assert list_titles(librarian_client, list="finished") == ["Done"]


def test_buttons_change_the_job(librarian_client):
    job = create_job(status=JobStatus.FAILED)
    first_page = page = librarian_client.get("/staff/jobs/")
    for label, expected in [
        ("Retry all failed", ("queued", 0)),
        ("Raise priority", ("queued", 1)),
        ("Pause", ("paused", 1)),
        ("Lower priority", ("paused", 0)),
        ("Resume", ("queued", 0)),
        ("Pause all", ("paused", 0)),
        ("Resume all", ("queued", 0)),
    ]:
        page = submit_form(librarian_client, page, label)
        job.refresh_from_db()
        assert (job.status, job.priority) == expected

    assert "not possible" in submit_form(librarian_client, first_page, "Retry").text
    assert "No jobs here" in submit_form(librarian_client, page, "Cancel job").text

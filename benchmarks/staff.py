"""Times the staff pages and the bulk actions on a generated catalog, through a running server.

Run it as `python -m benchmarks.staff [--recordings 50000]`.
"""

import argparse
import os
import random
import statistics
import tempfile
from pathlib import Path

import httpx
import psutil

from portal.bootstrap import open_archive
from tests.portal.processes import serve_portal

REQUEST_COUNT = 10
COLLECTION_COUNT = 100
SYLLABLES = [consonant + vowel for consonant in "bdgklmnrswxy" for vowel in ("a", "aa", "e", "i", "oo", "u")]


def generate_catalog(recording_count: int) -> None:
    """Each recording has a description, two people, two subjects and an audit entry."""
    from ingest.description.cataloging import create_recordings
    from ingest.description.metadata import Metadata, Person

    generator = random.Random(0)
    words = ["".join(generator.choices(SYLLABLES, k=3)) for _ in range(5000)]
    names = [" ".join(generator.choices(words, k=3)).title() for _ in range(recording_count // 10)]
    descriptions = [
        Metadata(
            identifier=f"K7-{index:06d}",
            title=" ".join(generator.choices(words, k=5)).capitalize(),
            description=" ".join(generator.choices(words, k=40)),
            collection=f"Collection {generator.randrange(COLLECTION_COUNT)}",
            language=generator.choice(["so", "aa", "ar", "fr"]),
            date=str(generator.randrange(1960, 2020)),
            people=tuple(Person(name, "poet") for name in generator.sample(names, 2)),
            subjects=tuple(generator.sample(words[:300], 2)),
        )
        for index in range(recording_count)
    ]
    create_recordings(descriptions, None)


def create_session() -> dict[str, str]:
    from django.test import Client

    from ingest.models import Role, User

    client = Client()
    client.force_login(User.objects.create(username="librarian", role=Role.LIBRARIAN))
    return {"sessionid": client.cookies["sessionid"].value}


def list_pages(recording_count: int) -> dict[str, str]:
    from ingest.models import Recording

    middle_page = recording_count // 100
    return {
        "Table, first page": "recordings/",
        "Table, middle page by title": f"recordings/?sort=title&page={middle_page}",
        "Table, middle page by date": f"recordings/?sort=-date&page={middle_page}",
        "Table, two words": "recordings/?text=baa+mi&sort=title",
        "Table, an accented word": "recordings/?text=été",
        "Table, three filters": "recordings/?collection=7&access=private&language=fr&sort=date",
        "Recording": f"recordings/{Recording.objects.latest('pk').public_id}/",
        "Dashboard": "dashboard/",
        "Audit log": "audit/",
        "People": "headings/person/",
        "Duplicate people": "headings/person/duplicates/",
    }


def read_cpu_time(server: psutil.Process) -> float:
    return sum(server.cpu_times()[:2])


def time_pages(client: httpx.Client, server: psutil.Process, pages: dict[str, str]) -> None:
    for label, path in pages.items():
        client.get(path).raise_for_status()
        start_cpu_time = read_cpu_time(server)
        seconds = [client.get(path).raise_for_status().elapsed.total_seconds() for _ in range(REQUEST_COUNT)]
        cpu_time = (read_cpu_time(server) - start_cpu_time) / REQUEST_COUNT * 1000
        median, maximum = statistics.median(seconds) * 1000, max(seconds) * 1000
        print(f"{label}: median {median:.0f} ms, maximum {maximum:.0f} ms, server CPU {cpu_time:.0f} ms")


def time_actions(client: httpx.Client, server: psutil.Process) -> None:
    """The CPU time includes indexing, which the server starts while an action runs."""
    fields = {"scope": "all", "confirmed": "1", "csrfmiddlewaretoken": client.cookies["csrftoken"]}
    for action in ("publish", "move", "delete"):
        start_cpu_time = read_cpu_time(server)
        response = client.post("recordings/actions/", data=fields | {"action": action, "collection": "Moved"})
        assert response.is_redirect, response.text
        cpu_time = read_cpu_time(server) - start_cpu_time
        print(
            f"Action {action} on all: {response.elapsed.total_seconds():.1f} s, server CPU {cpu_time:.1f} s"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recordings", type=int, default=50_000)
    recording_count = parser.parse_args().recordings
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        os.environ["RAADI_HOME"] = directory
        open_archive()
        from ingest.retrieval.indexing import drain_outbox

        generate_catalog(recording_count)
        drain_outbox()
        with (
            serve_portal(Path(directory)) as (process, url),
            httpx.Client(
                base_url=f"{url}/staff/", cookies=create_session(), timeout=600, trust_env=False
            ) as client,
        ):
            server = psutil.Process(process.pid)
            time_pages(client, server, list_pages(recording_count))
            time_actions(client, server)


if __name__ == "__main__":
    main()

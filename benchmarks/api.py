"""Times the API's read endpoints on a generated archive, through a running server.

Run it as `python -m benchmarks.api [--recordings 50000] [--home DIRECTORY]`. A directory is generated once.
"""

import argparse
import os
import statistics
import tempfile
from pathlib import Path

import httpx

from benchmarks.staff import generate_catalog
from portal.bootstrap import open_archive
from tests.portal.processes import serve_portal

REQUEST_COUNT = 40
SEGMENT_COUNT = 300  # Of 12 words in 6 s: half an hour.
TARGET = 50  # Milliseconds.


def generate_archive(recording_count: int) -> None:
    """Three quarters are public. Each has a finished job, and one has audio, a transcript and chapters."""
    from ingest.models import Access, Chapter, Job, OutboxEntry, Recording, Role, User
    from ingest.retrieval.indexing import drain_outbox
    from ingest.transcripts.chapters import replace_chapters
    from tests.ingest.factories import build_segment, create_recording
    from tests.portal.tones import attach_audio

    generate_catalog(recording_count)
    Recording.objects.filter(pk__gt=recording_count // 4).update(access=Access.PUBLIC, duration=1800)
    OutboxEntry.objects.all().delete()  # These endpoints read no index, and building one takes a minute.
    Job.objects.bulk_create(Job(recording_id=pk, status="succeeded") for pk in range(1, recording_count + 1))
    text = "roob badan ayaa xalay ka da'ay magaalada iyo miyiga ku xeeran oo"
    segments = [build_segment(text, 6.0 * index) for index in range(SEGMENT_COUNT)]
    recording = create_recording(*segments, collection="Wararka", allows_download=True)
    attach_audio(recording, 6.0 * SEGMENT_COUNT)
    replace_chapters(recording, [Chapter(start=90.0 * index, title=text) for index in range(20)])
    User.objects.create(username="librarian", role=Role.LIBRARIAN)
    drain_outbox()


def list_paths() -> tuple[list[str], list[str]]:
    """Return a visitor's paths and a librarian's."""
    from ingest.formats import FORMAT_NAMES
    from ingest.models import Collection, Recording

    prefix = f"recordings/{Recording.objects.latest('pk').public_id}/"
    shared_paths = [
        "recordings/",
        "recordings/?cursor=bQ==",
        "recordings/?collection=Collection+7",
        "recordings/?identifier=K7-020000",
        "recordings/?updated_since=2000-01-01",
        "recordings/?updated_since=2999-01-01",
        prefix,
        "collections/",
        f"collections/{Collection.objects.earliest('pk').slug}/",
        "terms/?kind=person",
        "terms/?kind=subject",
    ]
    public_suffixes = ["chapters/", "hypotheses/?start=600&end=660", "clip.mp3?t=600,630"]
    public_suffixes += [f"transcript.{name}" for name in FORMAT_NAMES]
    staff_paths = [
        "jobs/",
        "jobs/?status=succeeded",
        "jobs/1/",
        "suggestions/",
        "vocabulary/",
        "assignments/",
    ]
    staff_paths += [prefix + suffix for suffix in ("segments/", "revisions/", "redactions/")]
    public_paths = [*(prefix + suffix for suffix in public_suffixes), "schema/"]
    return shared_paths + public_paths, shared_paths + staff_paths


def list_harvest_paths() -> list[str]:
    """Return the IIIF and OAI-PMH paths."""
    from ingest.models import Collection, Recording

    public_id, slug = Recording.objects.latest("pk").public_id, Collection.objects.earliest("pk").slug
    queries = [
        *("Identify", "ListSets", "ListMetadataFormats"),
        f"GetRecord&metadataPrefix=oai_dc&identifier=oai:raadi.localhost:{public_id}",
        "ListIdentifiers&metadataPrefix=oai_dc",
        "ListRecords&metadataPrefix=oai_dc",
        "ListRecords&resumptionToken=pbcore,2000-01-01,,,m,20000",
        f"ListRecords&metadataPrefix=oai_dc&set={slug}",
        "ListRecords&metadataPrefix=oai_dc&from=2999-01-01",
    ]
    return [
        *(f"iiif/recordings/{public_id}/{name}.json" for name in ("manifest", "transcript")),
        "iiif/collection.json",
        *(f"iiif/collections/{slug}/collection.json{query}" for query in ("", "?part=1")),
        *(f"oai?verb={query}" for query in queries),
    ]


def time_paths(client: httpx.Client, label: str, paths: list[str]) -> None:
    for path in paths:
        client.get(path).raise_for_status()
        times = [client.get(path).elapsed.total_seconds() * 1000 for _ in range(REQUEST_COUNT)]
        p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
        remark = " (over the target)" if p95 > TARGET else ""
        print(
            f"{label} {path}: median {statistics.median(times):.0f} ms, p95 {p95:.0f} ms{remark}", flush=True
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recordings", type=int, default=50_000)
    parser.add_argument("--home", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        home_directory = arguments.home or Path(directory)
        os.environ["RAADI_HOME"] = str(home_directory)
        open_archive()
        from ingest.administration.tokens import create_token
        from ingest.models import User

        if not User.objects.exists():
            generate_archive(arguments.recordings)
        secret = create_token(User.objects.get(), "Benchmark", None)
        visitor_paths, librarian_paths = list_paths()
        with (
            serve_portal(home_directory) as (_process, url),
            httpx.Client(base_url=f"{url}/api/v1/", timeout=60, trust_env=False) as client,
        ):
            time_paths(client, "Visitor", visitor_paths)
            time_paths(client, "Harvester", [f"{url}/{path}" for path in list_harvest_paths()])
            client.headers["Authorization"] = f"Bearer {secret}"
            time_paths(client, "Librarian", librarian_paths)


if __name__ == "__main__":
    main()

"""Repeats an indexed, generated archive in a fraction of the time that generating a larger one takes.

Usage: python -m benchmarks.search.repeat ARCHIVE_DIRECTORY NEW_DIRECTORY --copies 10

Each copy of a recording has its own row, id and document. The copies share the original's passage rows, and
the segment files of the passages index are duplicated as they are.
"""

import argparse
import json
import shutil
import uuid
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from benchmarks.search.generate import MANIFEST_NAME, read_manifest, use_archive
from search.backends.embedded import POINTER_NAME
from search.records import RecordingRecords, build_records, compute_sort_keys
from search.schema import IndexName


def get_passages_directory(archive_directory: Path) -> Path:
    generation = (archive_directory / "index" / POINTER_NAME).read_text("utf-8")
    return archive_directory / "index" / generation / IndexName.PASSAGES


def repeat_recordings(copy_count: int) -> None:
    from ingest.models import Recording
    from ingest.models.recording import generate_public_id
    from ingest.retrieval.backend import get_backend
    from ingest.retrieval.documents import iterate_documents

    recording_ids = list(Recording.objects.values_list("pk", flat=True))
    with get_backend().open_writer() as writer:
        for document in tqdm(iterate_documents(recording_ids), total=len(recording_ids), disable=None):
            record = build_records(document).recording
            copies = [Recording.objects.get(pk=document.recording.id) for _ in range(copy_count - 1)]
            for copy in copies:
                copy.pk, copy.public_id = None, generate_public_id()
            for copy in Recording.objects.bulk_create(copies):
                keys = {"id": copy.pk, "recording_id": copy.pk, "recording": [copy.public_id]}
                sort_keys = compute_sort_keys(replace(document.recording, id=copy.pk))
                writer.add_recording(RecordingRecords({**record, **keys, **sort_keys}, []))


def repeat_segments(directory: Path, copy_count: int) -> None:
    metadata = json.loads((directory / "meta.json").read_text("utf-8"))
    for segment in metadata["segments"] * (copy_count - 1):
        segment_id = uuid.uuid4()
        for path in list(directory.glob(f"{uuid.UUID(segment['segment_id']).hex}.*")):
            shutil.copy(path, path.with_stem(segment_id.hex))
        metadata["segments"].append({**segment, "segment_id": str(segment_id)})
    (directory / "meta.json").write_text(json.dumps(metadata), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive_directory", type=Path)
    parser.add_argument("new_directory", type=Path)
    parser.add_argument("--copies", type=int, default=10)
    arguments = parser.parse_args()
    directory = shutil.copytree(arguments.archive_directory, arguments.new_directory)
    use_archive(directory)
    repeat_recordings(arguments.copies)
    repeat_segments(get_passages_directory(directory), arguments.copies)
    manifest = read_manifest(directory)
    manifest["hours"] *= arguments.copies
    (directory / MANIFEST_NAME).write_text(json.dumps(manifest), "utf-8")


if __name__ == "__main__":
    main()

"""Writes recordings as a BagIt bag that restores them in another archive."""

import hashlib
import json
import re
import shutil
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path, PurePosixPath
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from ingest.catalog.exporting import load_entries
from ingest.description.cataloging import read_metadata
from ingest.errors import BagError
from ingest.formats import write_transcript
from ingest.formats.bagit import PAYLOAD_DIRECTORY, compute_digests, write_tag_files
from ingest.formats.catalog.writing import CATALOG_FORMATS
from ingest.models import Collection, EventKind, Master, PreservationEvent, Recording, Tier
from ingest.preservation import bag_rows
from ingest.preservation.bag_passages import serialize_passages
from ingest.preservation.fixity import inspect_master
from ingest.preservation.progress import track_bytes
from ingest.reporting import Reporter
from ingest.transcripts.passages import load_complete_transcript, lock_transcript

MAX_STEM_BYTES = 100  # Keeps paths short enough for Windows.


def export_bag(recordings: QuerySet[Recording], destination: Path, reporter: Reporter) -> None:
    """`destination` appears only when the bag is complete. A missing or altered master raises BagError."""
    masters = list(Master.objects.filter(recording__in=recordings).select_related("recording"))
    if problems := [problem.description for problem in map(inspect_master, masters) if problem]:
        raise BagError(f"{len(problems)} master(s) cannot be exported; the first is {problems[0]}")
    total_size = sum(master.byte_count for master in masters)
    partial_root = destination.with_name(f".{destination.name}.partial")
    shutil.rmtree(partial_root, ignore_errors=True)  # From a killed export.
    (partial_root / PAYLOAD_DIRECTORY).mkdir(parents=True)
    try:
        if total_size > shutil.disk_usage(partial_root).free:
            raise BagError(f"{destination}: the disk has less than the {total_size:,} bytes of the masters")
        with track_bytes(reporter, "Exporting", total_size) as on_progress:
            _BagWriter(partial_root, on_progress).write_bag(recordings)
        partial_root.rename(destination)
    finally:
        shutil.rmtree(partial_root, ignore_errors=True)
    PreservationEvent.objects.bulk_create(
        PreservationEvent(master=master, kind=EventKind.BAG_EXPORT) for master in masters
    )


class _BagWriter:
    def __init__(self, root: Path, on_progress: Callable[[int], None]) -> None:
        self.root, self.on_progress = root, on_progress
        self.checksums: dict[str, str] = {}
        self.serializer = bag_rows.RowSerializer()

    def write_bag(self, recordings: QuerySet[Recording]) -> None:
        entries = load_entries(recordings)
        for catalog_format in (CATALOG_FORMATS["csv"], CATALOG_FORMATS["pbcore"]) if entries else ():
            self._write_file(f"catalog{catalog_format.suffix}", catalog_format.write(entries))
        collections = Collection.objects.filter(recordings__in=recordings).distinct()
        archive = {
            "format": bag_rows.BAG_FORMAT,
            "collections": self.serializer.serialize_rows(collections),
            "recordings": [entry.public_id for entry in entries],
        }
        self._write_json(bag_rows.ARCHIVE_FILE_NAME, archive)
        for entry in entries:
            self._write_recording(entry.public_id)
        information = {"Bag-Software-Agent": "Raadi", "Bagging-Date": str(timezone.localdate())}
        write_tag_files(self.root, self.checksums, information)

    def _write_recording(self, public_id: str) -> None:
        directory = f"{bag_rows.RECORDINGS_DIRECTORY}/{public_id}"
        # One transaction, so that the redactions, passages and sides agree with each other.
        with transaction.atomic():
            recording = Recording.objects.get(public_id=public_id)
            lock_transcript(recording)
            masters = {
                _name_master(number, item): item for number, item in enumerate(recording.masters.all(), 1)
            }
            content = self._describe_recording(recording, masters)
            has_text = recording.passages.exists()
            passages = serialize_passages(recording, self.serializer) if has_text else None
        self._write_json(f"{directory}/{bag_rows.RECORDING_FILE_NAME}", content)
        if passages:
            self._write_json(f"{directory}/{bag_rows.PASSAGES_FILE_NAME}", passages)
            self._write_transcripts(recording, directory)
        for name, master in masters.items():
            self._copy_master(master, f"{PAYLOAD_DIRECTORY}/{directory}/{name}")

    def _describe_recording(self, recording: Recording, masters: dict[str, Master]) -> dict[str, Any]:
        serialize_rows = self.serializer.serialize_rows
        return {
            "recording": self.serializer.serialize_row(recording),
            "metadata": asdict(read_metadata(recording)),
            "masters": [
                self.serializer.serialize_row(master)
                | {"path": name, "events": serialize_rows(master.events.order_by("pk"))}
                for name, master in masters.items()
            ],
            **{
                key: serialize_rows(model.objects.filter(recording=recording).order_by("pk"))
                for key, model in bag_rows.SIMPLE_MODELS.items()
            },
        }

    def _write_transcripts(self, recording: Recording, directory: str) -> None:
        """These are for other software. An import reads the passages."""
        transcripts = defaultdict(list, transcript=load_complete_transcript(recording))
        for segment in load_complete_transcript(recording, Tier.TRANSLATION):
            transcripts[f"translation.{re.sub('[^a-z]', '', segment.language)}"].append(segment)
        for stem, segments in transcripts.items():
            for format_name in ("json", "vtt") if segments else ():
                self._write_file(
                    f"{directory}/{stem}.{format_name}", write_transcript(segments, format_name).encode()
                )

    def _copy_master(self, master: Master, name: str) -> None:
        (self.root / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(master.path, self.root / name)
        self.checksums[name] = compute_digests(self.root / name, ["sha256"], self.on_progress)["sha256"]
        if self.checksums[name] != master.checksum:
            raise BagError(f"the copy of {master.path} ({master}) has the wrong checksum; run `raadi verify`")

    def _write_json(self, name: str, content: object) -> None:
        self._write_file(
            name, json.dumps(content, ensure_ascii=False, indent=1).encode("utf-8", "backslashreplace")
        )

    def _write_file(self, name: str, content: bytes) -> None:
        name = f"{PAYLOAD_DIRECTORY}/{name}"
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(content)
        self.checksums[name] = hashlib.sha256(content).hexdigest()


def _name_master(number: int, master: Master) -> str:
    """Return a path that every file system accepts. The original name is in recording.json."""
    name = PurePosixPath(re.sub(r"[^\w.-]", "_", master.original_name).rstrip(".") or "master")
    return f"masters/{number}-{name.stem.encode()[:MAX_STEM_BYTES].decode(errors='ignore')}{name.suffix[:10]}"

"""Ingests the demo's samples. The server's worker decodes those without a transcript."""

from ingest.discovery import Source
from ingest.models import TranscriptStatus
from ingest.pipeline import IngestOptions, ingest_source
from portal.demo.manifest import read_manifest
from portal.progress import print_message

COLLECTION_NAME = "Synthetic speech samples"
DISCLAIMER = (
    "Synthetic speech, made with espeak-ng for this demo. The speakers, date and events are fictional."
)


def load_samples() -> None:
    statuses = []
    for sample in read_manifest().samples:
        source = Source(sample.audio_path, (sample.transcript_path,) if sample.has_transcript else ())
        options = IngestOptions(
            language=sample.language,
            publish=True,
            title=sample.title,
            description=f"{sample.description} {DISCLAIMER}",
            collection=COLLECTION_NAME,
            date=sample.date,
            subjects=tuple(sample.subjects),
        )
        statuses.append(ingest_source(source, options).recording.transcript_status)
    print_message(f"Loaded {len(statuses)} samples of synthetic speech, apart from your own archive.")
    if pending_count := statuses.count(TranscriptStatus.PENDING):
        print_message(f"{pending_count} are decoded in the background. The others are searchable at once.")

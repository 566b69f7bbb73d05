"""Ingests the demo's samples. The server's worker decodes those without a transcript."""

from django.db import transaction

from asr.transcript import Segment
from ingest.administration.publishing import set_access
from ingest.description.cataloging import apply_metadata, create_recordings
from ingest.description.metadata import Metadata, Person
from ingest.discovery import Source
from ingest.models import Access, Chapter, Collection, Recording, Tier, TranscriptStatus
from ingest.pipeline import IngestOptions, ingest_source
from ingest.transcripts.chapters import replace_chapters
from ingest.transcripts.passages import load_transcript, replace_passages
from portal.demo.manifest import Manifest, Sample, read_manifest
from portal.progress import print_message

DISCLAIMER = (
    "Synthetic speech, made with espeak-ng for this demo. The speakers, date and events are fictional."
)
RECORD_DISCLAIMER = "A fictional catalog record, written for this demo."
RIGHTS = "Free to reuse under the Apache License 2.0."


def load_samples() -> None:
    """A later run keeps whatever was edited in the demo."""
    manifest = read_manifest()
    _create_catalog(manifest)
    loaded_identifiers = set(Recording.objects.values_list("identifier", flat=True))
    for sample in manifest.samples:
        if sample.identifier not in loaded_identifiers:
            source = Source(sample.audio_path, (sample.transcript_path,) if sample.has_transcript else ())
            options = IngestOptions(language=sample.language, publish=True)
            _describe_recording(ingest_source(source, options).recording, sample)
    print_message(f"Loaded {len(manifest.samples)} samples of synthetic speech, apart from your own archive.")
    if pending_count := Recording.objects.filter(transcript_status=TranscriptStatus.PENDING).count():
        print_message(f"{pending_count} are decoded in the background. The others are searchable at once.")


@transaction.atomic
def _create_catalog(manifest: Manifest) -> None:
    if Collection.objects.exists():
        return
    for name, description in manifest.collections.items():
        Collection.objects.create(name=name, description=description)
    records = [Metadata(description=RECORD_DISCLAIMER, **values) for values in manifest.records]
    set_access(create_recordings(records, None), Access.PUBLIC)


@transaction.atomic
def _describe_recording(recording: Recording, sample: Sample) -> None:
    metadata = Metadata(
        identifier=sample.identifier,
        title=sample.title,
        other_titles=sample.other_titles,
        description=f"{sample.description} {DISCLAIMER}",
        collection=sample.collection,
        series=tuple(sample.series),
        people=tuple(Person(*pair) for pair in sample.people),
        genres=tuple(sample.genres),
        subjects=tuple(sample.subjects),
        places=tuple(sample.places),
        date=sample.date,
        rights=RIGHTS,
    )
    apply_metadata(recording, metadata, None)
    Recording.objects.filter(pk=recording.pk).update(allows_download=True)
    segments = load_transcript(recording)
    if sample.chapters:
        chapters = [Chapter(start=segments[index].start, title=title) for index, title in sample.chapters]
        replace_chapters(recording, chapters)
    if sample.translation:
        translations = [
            Segment(segment.start, segment.end, text, "en")
            for segment, text in zip(segments, sample.translation, strict=True)
        ]
        replace_passages(recording, translations, Tier.TRANSLATION)

import pytest

from ingest.discovery import Source
from ingest.pipeline import IngestOptions, ingest_source
from ingest.retrieval.indexing import drain_outbox
from tests.ingest.media import write_transcribed_speech


@pytest.fixture
def ingest_recording(archive, tmp_path):
    """Returns a function that ingests two seconds of audio whose transcript says "kalluun badan"."""

    def ingest_with_options(**options):
        path = write_transcribed_speech(tmp_path / "Sirta.wav", "kalluun badan")
        source = Source(path, (path.with_suffix(".vtt"),))
        recording = ingest_source(source, IngestOptions(language="so", **options)).recording
        drain_outbox()
        return recording

    return ingest_with_options

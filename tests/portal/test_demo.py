import numpy as np
import pytest

from asr.audio import read_waveform
from ingest.access import VISITOR
from ingest.formats import read_transcript
from ingest.models import Recording
from ingest.retrieval.indexing import drain_outbox
from ingest.retrieval.searching import search_archive
from portal.demo.loading import load_samples
from portal.demo.manifest import read_manifest
from search.request import SearchRequest

MANIFEST = read_manifest()


def test_every_example_query_has_a_hit_before_anything_is_decoded(archive):
    load_samples()
    drain_outbox()

    for query in MANIFEST.example_queries:
        assert search_archive(SearchRequest(query), VISITOR).results[0].hits, query
    assert all("fictional" in recording.description for recording in Recording.objects.all())


@pytest.mark.parametrize(
    "sample", [sample for sample in MANIFEST.samples if sample.has_transcript], ids=lambda sample: sample.name
)
def test_word_times_agree_with_the_audio(sample):
    amplitudes = np.abs(read_waveform(sample.audio_path))

    def measure_peak(start, end):
        return amplitudes[round(start * 16000) : round(end * 16000)].max()

    for segment in read_transcript(sample.transcript_path):
        assert measure_peak(segment.start - 0.3, segment.start - 0.03) < 0.01
        assert all(measure_peak(word.start, word.end) > 0.03 for word in segment.words)

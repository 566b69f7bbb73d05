from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from asr.alphabet import Alphabet
from asr.posteriors import prune_posteriors
from asr.transcript import Root, Word
from ingest.models import StoredAlphabet
from ingest.transcripts.packing import pack_roots, pack_words, unpack_roots, unpack_words
from ingest.transcripts.passages import append_passages, load_transcript, replace_passages
from tests.ingest.factories import build_segment, create_recording

times = st.integers(0, 10**8).map(lambda milliseconds: milliseconds / 1000)
texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"))
confidences = st.integers(0, 1000).map(lambda value: value / 1000)
root_texts = st.lists(st.text("abc'", min_size=1)).map(tuple)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(
    st.lists(st.builds(Word, times, times, texts, confidences, root_texts), max_size=5),
    st.lists(st.builds(Root, times, times, texts), max_size=5),
)
def test_packing_round_trips(words, roots):
    assert unpack_words(pack_words(words)) == tuple(words)
    assert unpack_roots(pack_roots(roots)) == tuple(roots)


def test_decoded_segments_round_trip_and_share_one_alphabet_row(archive):
    alphabet = Alphabet(tuple("abdil"), (("p", "b"),))
    log_probs = np.log(np.random.default_rng(0).dirichlet(np.ones(7), 20)).astype(np.float32)
    posteriors = prune_posteriors(log_probs, alphabet, 0.04)
    segments = [
        replace(
            build_segment("bil bad", start, speaker="Xasan"),
            letters="bil bat",
            roots=(Root(start, start + 0.5, "bil"),),
            posteriors=posteriors,
        )
        for start in (1.0, 5.0)
    ]
    recording = create_recording(segments[0])
    append_passages(recording, segments[1:])

    assert load_transcript(recording, include_hypotheses=True) == segments
    assert StoredAlphabet.objects.count() == 1


def test_replacing_passages_restarts_their_indexes(archive):
    recording = create_recording("kow", "laba")
    replace_passages(recording, [build_segment("saddex")])

    assert list(recording.passages.values_list("text", flat=True)) == ["saddex"]

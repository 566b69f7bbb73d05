"""Builds decoded segments with chosen recognition errors, and searches the test archive."""

from dataclasses import replace

import numpy as np

from asr.alphabet import BLANK, SEPARATOR, Alphabet
from asr.posteriors import prune_posteriors
from ingest.access import VISITOR
from ingest.retrieval.indexing import drain_outbox
from ingest.retrieval.searching import search_archive
from search.request import SearchRequest
from tests.ingest.factories import build_segment

ALPHABET = Alphabet((*"abcdefghijklmnoqrstuwxy", "dh", "kh", "sh"), (("p", "b"),))
FRAME_DURATION = 0.02
FRAMES_PER_WORD = 50


def build_posteriors(letters, alternatives=None, alternative_cost=1.0):
    """Give each word of `letters` one second. `alternatives` has the runner-up of each letter."""
    words = letters.split()
    log_probs = np.full((FRAMES_PER_WORD * len(words), ALPHABET.label_count), -20.0, np.float32)
    log_probs[:, BLANK] = 0.0
    for index, (word, other_word) in enumerate(zip(words, (alternatives or letters).split(), strict=True)):
        labels, other_labels = ALPHABET.encode_word(word), ALPHABET.encode_word(other_word)
        frames = np.linspace(2, FRAMES_PER_WORD - 2, len(labels) + 1).astype(int) + index * FRAMES_PER_WORD
        log_probs[frames, BLANK] = -20.0
        log_probs[frames, [*other_labels, SEPARATOR]] = -alternative_cost
        log_probs[frames, [*labels, SEPARATOR]] = 0.0
    return prune_posteriors(log_probs, ALPHABET, FRAME_DURATION)


def build_decoded_segment(text, alternatives=None, start=0.0, confidence=0.9, alternative_cost=1.0):
    segment = build_segment(text, start, word_duration=1.0, confidence=confidence)
    return replace(segment, letters=text, posteriors=build_posteriors(text, alternatives, alternative_cost))


def search(query, viewer=VISITOR, **options):
    drain_outbox()
    return search_archive(SearchRequest(query, **options), viewer)


def find_titles(query, **options):
    return [result.recording.title for result in search(query, **options).results]


def find_hits(query, **options):
    results = search(query, **options).results
    return [(hit.text, hit.match_type.value) for result in results for hit in result.hits]

import json

import pytest

from asr.transcript import Root, Segment, Word
from ingest.errors import NotATranscriptError, TranscriptError
from ingest.formats import write_transcript
from ingest.formats.transcript_json import parse_json


def test_our_own_json_round_trips():
    words = (Word(1.0, 1.5, "roob", 0.75, ("roob",)), Word(1.5, 2.25, "مطر"))
    segments = [Segment(1.0, 2.5, "Roob, مطر.", "so", words, "Cali", roots=(Root(1.0, 1.5, "rob"),))]

    assert parse_json(write_transcript(segments, "json")) == segments


def test_a_segment_without_words_gets_estimated_word_times():
    (segment,) = parse_json('{"segments": [{"start": 2, "end": 4, "text": " kow lab"}]}')

    assert segment.words == (Word(2.0, 3.0, "kow"), Word(3.0, 4.0, "lab"))


def test_other_json_is_not_a_transcript():
    with pytest.raises(NotATranscriptError):
        parse_json('{"title": "Warka"}')


@pytest.mark.parametrize(
    ("changes", "expected_message"),
    [
        ({"start": "1,5"}, r'segments\[0\].start must be a number, not "1,5"'),
        ({"end": None}, r"segments\[0\].end must be a number"),
        ({"start": float("nan")}, "start=nan"),
        ({"start": -1}, "start=-1"),
        ({"words": ["roob"]}, r"words\[0\] must be an object"),
        ({"words": [{"start": 0, "end": 1, "text": "a", "confidence": 80}]}, "confidence=80"),
    ],
)
def test_an_invalid_value_is_named(changes, expected_message):
    with pytest.raises(TranscriptError, match=expected_message):
        parse_json(json.dumps({"segments": [{"start": 0, "end": 1, "text": "roob"} | changes]}))

"""Seeded properties of each writer with its reader."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asr.transcript import Segment, Word
from ingest.errors import TranscriptError
from ingest.formats import OUTPUT_FORMATS, read_transcript, write_transcript
from ingest.formats.word_times import estimate_word_times

words = st.sampled_from(["roob", "da'ay", "été", "مطر", '"a"', "x&y", "1977", "3<4", "!", "a;b", "--"])
lines = st.lists(words, min_size=1, max_size=3).map(" ".join)
texts = st.lists(lines, min_size=1, max_size=2).map("\n".join)
speakers = st.sampled_from([None, "Cali", "Aïcha", "علي"])
# Start and duration in tenths of a second, over a range small enough that segments often overlap.
rows = st.lists(st.tuples(st.integers(0, 60), st.integers(1, 30), speakers, texts), min_size=1, max_size=5)
seeded = settings(derandomize=True, max_examples=25, deadline=None)


def build_segments(rows):
    spans = [(start / 10, (start + duration) / 10, speaker, text) for start, duration, speaker, text in rows]
    return [
        Segment(start, end, text, "", estimate_word_times(text, start, end), speaker)
        for start, end, speaker, text in spans
    ]


def summarize_segments(segments):
    return sorted((item.start, item.end, item.speaker or "", item.text) for item in segments)


def list_spoken_words(segments):
    return sorted((segment.speaker or "", word.text) for segment in segments for word in segment.words)


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("round-trips")


def read_text(directory, text, format_name):
    path = directory / f"tape{OUTPUT_FORMATS[format_name].suffix}"
    path.write_text(text, encoding="utf-8")
    return read_transcript(path)


def convert_segments(directory, segments, format_name):
    return read_text(directory, write_transcript(segments, format_name), format_name)


@pytest.mark.parametrize("format_name", ["json", "whisper", "vtt", "srt", "eaf", "textgrid"])
@seeded
@given(rows=rows)
def test_times_speakers_overlaps_and_lines_survive(directory, format_name, rows):
    segments = build_segments(rows)

    result = convert_segments(directory, segments, format_name)

    assert summarize_segments(result) == summarize_segments(segments)


@pytest.mark.parametrize("format_name", ["trs", "stm", "ctm"])
@seeded
@given(rows=rows)
def test_every_word_keeps_its_speaker(directory, format_name, rows):
    segments = build_segments(rows)

    assert list_spoken_words(convert_segments(directory, segments, format_name)) == list_spoken_words(
        segments
    )


@seeded
@given(rows=rows)
def test_transcriber_keeps_segments_that_are_disjoint_or_simultaneous(directory, rows):
    segments = build_segments([(start // 20 * 20, 15, speaker, text) for start, _, speaker, text in rows])

    assert summarize_segments(convert_segments(directory, segments, "trs")) == summarize_segments(segments)


@pytest.mark.parametrize("format_name", ["json", "whisper", "eaf", "textgrid"])
def test_measured_word_times_survive(directory, format_name):
    timed_words = (Word(1.0, 1.2, "Roob"), Word(2.5, 2.75, "ayaa"), Word(2.75, 4.0, "da'ay."))
    segments = [Segment(1.0, 4.0, "Roob ayaa da'ay.", "", timed_words, "Xasan Cali")]

    assert convert_segments(directory, segments, format_name) == segments


@pytest.mark.parametrize("format_name", ["trs", "eaf", "textgrid", "ctm", "stm", "whisper"])
@seeded
@given(
    position=st.integers(0, 2000),
    length=st.integers(0, 12),
    text=st.sampled_from(["", '"', "-", "e999", "\n"]),
)
def test_a_damaged_file_gives_valid_times_or_a_transcript_error(
    directory, format_name, position, length, text
):
    content = write_transcript(
        build_segments([(5, 20, "Cali", "roob ayaa"), (9, 9, None, "haa")]), format_name
    )
    position %= len(content)
    try:
        segments = read_text(directory, content[:position] + text + content[position + length :], format_name)
    except TranscriptError:
        return
    assert all(0 <= segment.start <= segment.end < 10**7 for segment in segments)

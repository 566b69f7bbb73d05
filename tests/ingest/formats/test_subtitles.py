import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asr.transcript import Segment
from ingest.errors import TranscriptError
from ingest.formats import read_transcript, write_transcript
from ingest.formats.subtitles import parse_subtitles

SRT = "1\n00:00:01,000 --> 00:00:03,500\n{0}\n\n2\n01:00:04,000 --> 01:00:05,000\n1977\n"
FRENCH = "Après la sécheresse, l’été où ça coûte"
ARABIC = "نزل المطر أمس على المدينة بعد جفاف طويل"


def summarize_cues(segments):
    return [(segment.start, segment.end, segment.speaker, segment.text) for segment in segments]


@pytest.mark.parametrize("line_ending", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("مطر", "utf-8"),
        (FRENCH, "utf-8"),
        (FRENCH, "utf-8-sig"),
        (FRENCH, "cp1252"),
        (ARABIC, "utf-16"),
        (ARABIC, "cp1256"),
    ],
)
def test_encodings_and_line_endings_give_the_same_cues(tmp_path, text, encoding, line_ending):
    path = tmp_path / "tape.SRT"
    path.write_bytes(SRT.format(text).replace("\n", line_ending).encode(encoding))

    assert summarize_cues(read_transcript(path)) == [(1.0, 3.5, None, text), (3604.0, 3605.0, None, "1977")]


def test_comments_styles_identifiers_and_markup_are_not_speech():
    text = (
        "WEBVTT - title\n\nSTYLE\n::cue { color: red }\n\nintro\n00:01.000 --> 00:02.50 align:left\n"
        "<v.loud Xasan Cali><i>Biyo</i> &amp;\n{\\an8}daaq</v>\n\nNOTE check this\nlater\n\n"
        "00:03.000 --> 00:04.000\n\nlast cue\n00:05.000 --> 00:06.000\n3 < 4\n\nNOTE the end\n"
    )

    assert summarize_cues(parse_subtitles(text)) == [
        (1.0, 2.5, "Xasan Cali", "Biyo &\ndaaq"),
        (5.0, 6.0, None, "3 < 4"),
    ]


def test_each_voice_of_a_cue_is_a_segment():
    segments = parse_subtitles("00:00.000 --> 00:04.000\n<v A>haa</v>\n<v B>may</v>")

    assert [(segment.speaker, segment.text) for segment in segments] == [("A", "haa"), ("B", "may")]
    assert segments[0].end == segments[1].start == pytest.approx(2.0, abs=0.2)


def test_time_tags_give_word_times_and_other_words_share_their_span():
    (segment,) = parse_subtitles(
        "00:10.000 --> 00:20.000\nkow lab <00:12.000>sad<00:13.000>dex <00:19.000>afar"
    )

    assert [(word.text, word.start) for word in segment.words] == [
        ("kow", 10.0),
        ("lab", 11.0),
        ("saddex", 12.0),
        ("afar", 19.0),
    ]


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("roob ayaa da'ay\n", "no timed text"),
        ("", "no timed text"),
        ("1\n00:00:05,000 --> 00:00:01,000\nroob\n", "line 2: end=1.0 is before start=5.0"),
        (SRT.format("roob") + "\n3\n00:00:07:12 --> 00:00:08:00\nabaar\n", "line 10: .* is not a timing"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, text, expected_message):
    path = tmp_path / "tape.srt"
    path.write_text(text, encoding="utf-8")

    with pytest.raises(TranscriptError, match=f"tape.srt: .*{expected_message}"):
        read_transcript(path)


def test_writers_produce_the_standard_layout():
    segments = [Segment(59.9996, 3661.5, "a < b", "so", speaker="Cali"), Segment(3662, 3663, "", "so")]

    assert (
        write_transcript(segments, "vtt") == "WEBVTT\n\n00:01:00.000 --> 01:01:01.500\n<v Cali>a &lt; b\n\n"
    )
    assert write_transcript(segments, "srt") == "1\n00:01:00,000 --> 01:01:01,500\n[Cali]: a < b\n\n"
    assert write_transcript(segments, "txt") == "Cali: a < b\n"


texts = st.text("ab é'ك<>&-1\n", min_size=1).map(lambda text: " ".join(text.split())).filter(bool)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 10**8), st.none() | texts, texts), max_size=4))
def test_vtt_round_trips(cues):
    segments = [
        Segment(start / 1000, (start + 5) / 1000, text, "so", (), speaker) for start, speaker, text in cues
    ]

    assert summarize_cues(parse_subtitles(write_transcript(segments, "vtt"))) == summarize_cues(segments)


FRAGMENTS = ["00:01.000", "00:09,5", " --> ", "\n", "\r", "<", ">", "<v ", "<00:03.000>", "roob ", "&", "7"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS)))
def test_any_text_gives_ordered_words_or_a_transcript_error(fragments):
    try:
        segments = parse_subtitles("00:01.000 --> 00:05.000\n" + "".join(fragments))
    except TranscriptError:
        return
    for segment in segments:
        times = [
            segment.start,
            *(time for word in segment.words for time in (word.start, word.end)),
            segment.end,
        ]
        assert segment.words
        assert times == sorted(times)

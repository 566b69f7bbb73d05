import zipfile

import pytest

from asr.transcript import Word
from ingest.errors import NotATranscriptError, TranscriptError
from ingest.formats import docx, read_document, read_transcript, reading

TRS = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE Trans SYSTEM "trans-14.dtd">
<Trans xml:lang="fr"><Speakers><Speaker id="a" name="Aïcha"/><Speaker id="b" name="Ali"/></Speakers>
<Episode><Section type="report" startTime="0" endTime="9"><Turn speaker="a b" startTime="0" endTime="9">
<Sync time="0"/><Event desc="rire"/>
<Sync time="2.5"/><Who nb="1"/>
après la <Comment desc="sic"/> sécheresse
<Who nb="2"/>
l'été où ça coûte
</Turn></Section></Episode></Trans>
"""
SHORT_TEXTGRID = """File type = "ooTextFile"
Object class = "TextGrid"
0 4 <exists> 3 ! 3 tiers
"IntervalTier" "Cali" 0 4 1 0 4 "Roob ayaa, ""haa""."
"IntervalTier" "words" 0 4 3 0 1 "" 1 2 "roob" 2 3 "ayaa"
"IntervalTier" "phones" 0 4 1 1 1.2 "r"
"""
WORD_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


@pytest.fixture
def write_file(tmp_path):
    def write_text(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write_text


def write_docx(path, body):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        content = f'<document xmlns="{WORD_NAMESPACE}"><body>{body}</body></document>'
        archive.writestr("word/document.xml", content)
    return path


def summarize_segments(segments):
    return [(segment.start, segment.end, segment.speaker, segment.text) for segment in segments]


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8", "utf-8-sig", "utf-16"])
def test_transcriber_overlaps_are_read_whatever_encoding_an_editor_saved(write_file, encoding):
    segments = read_transcript(write_file("tape.TRS", TRS.replace("\n", "\r\n"), encoding))

    assert summarize_segments(segments) == [
        (2.5, 9.0, "Aïcha", "après la sécheresse"),
        (2.5, 9.0, "Ali", "l'été où ça coûte"),
    ]
    assert segments[0].language == "fr"


def test_a_word_tier_times_the_utterance_and_a_phone_tier_is_dropped(write_file):
    path = write_file("tape.TextGrid", SHORT_TEXTGRID)

    (segment,) = read_document(path, "tape").segments

    assert len(read_transcript(path)) == 4
    assert segment.words == (Word(1, 2, "Roob"), Word(2, 3, "ayaa,"), Word(3, 4, '"haa".'))


def test_elan_applies_the_media_offset_and_interpolates_empty_time_slots(write_file):
    text = """<ANNOTATION_DOCUMENT><HEADER><MEDIA_DESCRIPTOR TIME_ORIGIN="500"/></HEADER><TIME_ORDER>
    <TIME_SLOT TIME_SLOT_ID="a" TIME_VALUE="1000"/><TIME_SLOT TIME_SLOT_ID="b"/>
    <TIME_SLOT TIME_SLOT_ID="c" TIME_VALUE="3000"/></TIME_ORDER><TIER TIER_ID="tx" PARTICIPANT="Cali">
    <ANNOTATION><ALIGNABLE_ANNOTATION TIME_SLOT_REF1="a" TIME_SLOT_REF2="b">
    <ANNOTATION_VALUE>roob</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER></ANNOTATION_DOCUMENT>"""

    assert summarize_segments(read_transcript(write_file("tape.xml", text))) == [(1.5, 2.5, "Cali", "roob")]


def test_ctm_words_of_the_named_recording_are_joined_at_pauses(write_file):
    path = write_file(
        "tape.ctm", ";; note\ntape 1 0 .5 roob\ntape 1 .5 .5 ayaa 0.25\ntape 1 9 1 haa\nx 1 0 1 y"
    )

    segments = read_document(path, "tape").segments

    assert summarize_segments(segments) == [(0, 1, None, "roob ayaa"), (9, 10, None, "haa")]
    assert segments[0].words[1].confidence == 0.25
    with pytest.raises(TranscriptError, match="2 recordings, and none is named 'other'"):
        read_document(path, "other")


def test_stm_markup_is_not_speech(write_file):
    text = "t A Cali 1 2 <o,f0> { roob / @ } ayaa;verb\nt A Cali 2 3 IGNORE_TIME_SEGMENT_IN_SCORING\n"

    assert summarize_segments(read_transcript(write_file("t.stm", text))) == [(1, 2, "Cali", "roob ayaa")]


def test_an_untimed_whisperx_word_lies_between_its_neighbors(write_file):
    text = """{"language": "so", "segments": [{"start": 0, "end": 3, "text": " sanadkii 1977", "words": [
    {"word": "sanadkii", "start": 0, "end": 1, "score": 0.5}, {"word": "1977"}]}]}"""

    (segment,) = read_transcript(write_file("tape.json", text))

    assert (segment.language, segment.words) == ("so", (Word(0, 1, "sanadkii", 0.5), Word(1, 3, "1977")))


def test_ohms_text_is_divided_at_its_sync_marks(write_file):
    text = (
        "<ROOT><record><sync>2:|2(2)|90(1)</sync>"
        "<transcript>kow laba\nsaddex afar</transcript></record></ROOT>"
    )

    assert summarize_segments(read_transcript(write_file("tape.xml", text))) == [
        (0, 120, None, "kow laba\nsaddex"),
        (120, 240, None, "afar"),
    ]


def test_plain_text_keeps_lines_and_speakers(write_file):
    path = write_file("tape.txt", "Gabay\r\n\r\nCali: kow\r\nlaba\r\nXAAWO:\r\nWuxuu yiri: haa\r\nCali: afar")

    assert [(line.speaker, line.text) for line in read_document(path).untimed_lines] == [
        (None, "Gabay"),
        ("Cali", "kow"),
        ("Cali", "laba"),
        ("XAAWO", "Wuxuu yiri: haa"),
        ("Cali", "afar"),
    ]


def test_docx_gives_the_revised_text_by_line(tmp_path):
    body = (
        "<p><r><t>ro</t></r><ins><r><t>ob</t></r></ins><moveFrom><r><t>x</t></r></moveFrom>"
        "<r><br/><t>مطر</t></r></p><tbl><tr><tc><p><r><t>été</t></r></p></tc></tr></tbl>"
    )

    lines = read_document(write_docx(tmp_path / "tape.docx", body)).untimed_lines

    assert [line.text for line in lines] == ["roob", "مطر", "été"]


def test_an_external_entity_is_refused_without_reading_its_file(write_file):
    target_uri = write_file("private.txt", "classified").as_uri()
    text = f'<!DOCTYPE Trans [<!ENTITY x SYSTEM "{target_uri}">]><Trans><Turn>&x;</Turn></Trans>'

    with pytest.raises(TranscriptError, match="the XML entity &x; is not allowed"):
        read_document(write_file("tape.trs", text))


def test_nested_entities_are_refused(write_file):
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    text = f'<!DOCTYPE Trans [<!ENTITY e0 "a">{entities}]><Trans scribe="&e9;"/>'

    with pytest.raises(TranscriptError, match="invalid XML"):
        read_document(write_file("tape.trs", text))


def test_size_and_expansion_limits_are_stated(write_file, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_TRANSCRIPT_BYTES", 10**6)
    monkeypatch.setattr(docx, "MAX_EXPANDED_BYTES", 10**6)

    with pytest.raises(TranscriptError, match="larger than 1 MB"):
        read_document(write_file("tape.txt", "a" * (10**6 + 1)))
    with pytest.raises(TranscriptError, match="expands to more than 1 MB"):
        read_document(write_docx(tmp_path / "tape.docx", " " * 10**6))


@pytest.mark.parametrize(
    ("name", "text", "expected_message"),
    [
        ("tape.eaf", "<a>" * 300 + "</a>" * 300, "nested deeper than 256"),
        ("tape.trs", TRS[:-20], "invalid XML"),
        ("tape.trs", TRS.replace("2.5", "soon"), "line 6: 'soon' is not a time"),
        ("tape.TextGrid", SHORT_TEXTGRID[:-8], "truncated"),
        ("tape.TextGrid", "ooBinaryFile", "Save as text file"),
        ("tape.ctm", "tape 1 0.5 roob", "line 1: expected recording, channel"),
        ("tape.docx", "roob", "not a DOCX document"),
        ("tape.txt", " \n", "no text"),
        ("tape.pdf", "roob", "suffix is not one of"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_named_with_the_cause(write_file, name, text, expected_message):
    with pytest.raises(TranscriptError, match=f"{name}: .*{expected_message}"):
        read_document(write_file(name, text))


def test_xml_in_an_unsupported_encoding_is_refused(write_file):
    path = write_file(
        "tape.trs", '<?xml version="1.0" encoding="ISO-8859-6"?><Trans>مطر</Trans>', "iso-8859-6"
    )

    with pytest.raises(TranscriptError, match="encoding=ISO-8859-6 is not supported"):
        read_document(path)


def test_other_xml_is_not_a_transcript(write_file):
    with pytest.raises(NotATranscriptError):
        read_document(write_file("tape.xml", "<pbcoreDescriptionDocument/>"))


def test_gb2312_text_is_decoded(write_file):
    text = "这是一段关于旱灾的广播节目录音"

    assert read_transcript(write_file("tape.stm", f"tape 1 A 0 2 {text}\n", "gb2312"))[0].text == text

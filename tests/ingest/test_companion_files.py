import pytest

from ingest.description.cataloging import read_metadata
from ingest.description.metadata import Person
from ingest.models import Recording, Tier
from ingest.transcripts.chapters import list_chapters
from ingest.transcripts.passages import load_transcript
from tests.ingest.commands import invoke_raadi, search_archive
from tests.ingest.media import write_speech, write_transcribed_speech

pytestmark = pytest.mark.usefixtures("archive")

ELAN = """<ANNOTATION_DOCUMENT><TIME_ORDER><TIME_SLOT TIME_SLOT_ID="a" TIME_VALUE="200"/>
<TIME_SLOT TIME_SLOT_ID="b" TIME_VALUE="900"/></TIME_ORDER>
<TIER TIER_ID="Cali">
<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="1" TIME_SLOT_REF1="a" TIME_SLOT_REF2="b">
<ANNOTATION_VALUE>roob</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="ft_fr@Cali" PARENT_REF="Cali"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="2" ANNOTATION_REF="1">
<ANNOTATION_VALUE>pluie</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="gloss" PARENT_REF="Cali"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="3" ANNOTATION_REF="1">
<ANNOTATION_VALUE>NOUN</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="Translation"><ANNOTATION>
<ALIGNABLE_ANNOTATION ANNOTATION_ID="4" TIME_SLOT_REF1="a" TIME_SLOT_REF2="b">
<ANNOTATION_VALUE>rain</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER></ANNOTATION_DOCUMENT>"""
OHMS = """<ROOT><record><title>Wareysi</title><date value="1980-04-28"/><interviewee>Cali</interviewee>
<language>Somali</language><sync>1:|2(1)</sync><transcript>roob ayaa</transcript>
<transcript_alt_lang>French</transcript_alt_lang><transcript_alt>la pluie</transcript_alt>
<index><point><time>1</time><title>Abaar</title><title_alt>Sécheresse</title_alt>
<keywords>geel; ceel</keywords></point></index></record></ROOT>"""


def list_passages(tier):
    return sorted(
        (item.language, item.start, item.text) for item in load_transcript(Recording.objects.get(), tier)
    )


def write_cue(path, text):
    path.write_text(f"1\n00:00:00,100 --> 00:00:00,400\n{text}\n", encoding="utf-8")


def test_a_tagged_file_is_a_searchable_translation_of_its_side(tmp_path):
    for seed, side in enumerate("AB"):
        write_transcribed_speech(tmp_path / "tapes" / f"K1_{side}.wav", "roob", 1.0, seed)
        write_cue(tmp_path / "tapes" / f"K1_{side}.fr.srt", f"pluie {side}")
    (tmp_path / "tapes" / "K1.en.txt").write_text("It rained.", encoding="utf-8")
    write_cue(tmp_path / "tapes" / "K1_A.old.srt", "draft")

    for _run in range(2):
        result = invoke_raadi("ingest", tmp_path / "tapes")

    side_start = Recording.objects.get().masters.last().start
    assert list_passages(Tier.TRANSLATION) == [
        ("en", 0.0, "It rained."),
        ("fr", 0.1, "pluie A"),
        ("fr", pytest.approx(side_start + 0.1), "pluie B"),
    ]
    assert [hit["tier"] for hit in search_archive("pluie")[0]["hits"]] == ["translation"] * 2
    assert "'old' is not a language code" in result.stderr


def test_a_file_tagged_with_the_spoken_language_is_the_transcript(tmp_path):
    write_cue(write_speech(tmp_path / "tape.wav", 1.0).with_suffix(".so.srt"), "roob")

    invoke_raadi("ingest", tmp_path / "tape.wav", "--language", "so")

    assert (list_passages(Tier.SPEECH), list_passages(Tier.TRANSLATION)) == ([("so", 0.1, "roob")], [])


def test_elan_translation_tiers_are_not_speech(tmp_path):
    write_speech(tmp_path / "tape.wav", 1.0).with_suffix(".eaf").write_text(ELAN, encoding="utf-8")

    invoke_raadi("ingest", tmp_path / "tape.wav")

    assert list_passages(Tier.SPEECH) == [("so", 0.2, "roob")]
    assert list_passages(Tier.TRANSLATION) == [("en", 0.2, "rain"), ("fr", 0.2, "pluie")]


def test_an_ohms_record_gives_chapters_a_translation_and_metadata(tmp_path):
    write_speech(tmp_path / "tape.wav").with_suffix(".xml").write_text(OHMS, encoding="utf-8")

    invoke_raadi("ingest", tmp_path / "tape.wav")
    Recording.objects.get().chapters.update(title="Edited")
    invoke_raadi("ingest", tmp_path / "tape.wav")

    recording = Recording.objects.get()
    [chapter], metadata = list_chapters(recording), read_metadata(recording)
    assert (chapter.start, chapter.title, chapter.summary, chapter.keywords) == (
        1,
        "Edited",
        "Sécheresse",
        ["geel", "ceel"],
    )
    assert list_passages(Tier.TRANSLATION) == [("fr", 0.0, "la pluie")]
    assert (metadata.title, metadata.date, metadata.people) == (
        "Wareysi",
        "1980-04-28",
        (Person("Cali", "interviewee"),),
    )

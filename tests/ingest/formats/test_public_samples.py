"""Checks the readers against files from other tools, and the writers against the formats' schemas."""

import csv
import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from lxml import etree

from ingest.formats import read_document, read_transcript, write_transcript
from portal.cli import cli

SAMPLE_DIRECTORY = Path(__file__).parents[4] / "shared" / "formats"
TRANSCRIPT_DIRECTORIES = ("trs", "eaf", "textgrid", "srt", "vtt", "ctm_stm", "whisper_json", "ohms")

if not SAMPLE_DIRECTORY.is_dir():
    pytest.skip(f"the public samples are not in {SAMPLE_DIRECTORY}", allow_module_level=True)

with (SAMPLE_DIRECTORY / "SOURCES.tsv").open(encoding="utf-8") as sources:
    EXPECTATIONS = {
        row["path"]: row["expect"]
        for row in csv.DictReader(sources, delimiter="\t", quoting=csv.QUOTE_NONE)
        if row["path"].partition("/")[0] in TRANSCRIPT_DIRECTORIES
    }


@pytest.mark.parametrize("name", EXPECTATIONS)
def test_convert_gives_the_expected_segments(name):
    result = CliRunner().invoke(cli, ["convert", str(SAMPLE_DIRECTORY / name)])

    if EXPECTATIONS[name].startswith("refuse"):
        assert result.exit_code == 1
        assert "no timed text" in result.stderr
        return
    expected = {key: float(value) for key, value in re.findall(r"(\w+)=([\d.]+)", EXPECTATIONS[name])}
    segments = json.loads(result.stdout)["segments"]
    assert len(segments) == expected.get("split_by_speaker", expected["segments"])
    if segments:
        assert segments[0]["start"] == pytest.approx(expected["first"], abs=0.001)
    if untimed := re.search(r"untimed transcript, (\d+) words", EXPECTATIONS[name]):
        assert len(json.loads(result.stdout)["text"].split()) == int(untimed[1])
    if expected.get("words"):
        assert sum(len(segment["words"]) for segment in segments) == expected["words"]


@pytest.mark.parametrize(
    "name", ["trs/know.trs", "eaf/elan1.xml", "srt/capability_tester.srt", "whisper_json/wordlist.json"]
)
@pytest.mark.parametrize(
    ("format_name", "schema_class", "schema_name"),
    [("eaf", etree.XMLSchema, "EAFv3.0.xsd"), ("trs", etree.DTD, "trans-14.dtd")],
)
def test_exports_are_valid(name, format_name, schema_class, schema_name):
    schema = schema_class(file=str(SAMPLE_DIRECTORY / "schemas" / schema_name))

    for segments in (read_transcript(SAMPLE_DIRECTORY / name), []):
        text = write_transcript(segments, format_name, "side A.mp3")
        assert schema.validate(etree.fromstring(text.encode())), schema.error_log


def test_word_and_phone_tiers_add_no_words_to_the_utterances():
    path = SAMPLE_DIRECTORY / "textgrid" / "test_utterance_word.TextGrid"
    utterances = [item for item in read_transcript(path) if item.speaker in ("participant", "interviewer")]

    segments = read_document(path, "tape").segments

    expected_count = sum(len(segment.words) for segment in utterances)
    assert sum(len(segment.words) for segment in segments) == pytest.approx(expected_count, rel=0.02)

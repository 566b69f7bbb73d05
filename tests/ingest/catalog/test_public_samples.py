"""Checks `raadi ingest` against other tools' catalogs, bags and OHMS indexes."""

import csv
import re
from pathlib import Path

import pytest
from lxml import etree

from ingest.description.cataloging import create_recordings
from ingest.description.metadata import Metadata
from ingest.formats import read_document
from ingest.models import Recording
from tests.ingest.commands import invoke_raadi
from tests.ingest.description.test_cataloging import COMPLETE_METADATA
from tests.ingest.media import write_speech

SAMPLE_DIRECTORY = Path(__file__).parents[4] / "shared" / "formats"

if not SAMPLE_DIRECTORY.is_dir():
    pytest.skip(f"the public samples are not in {SAMPLE_DIRECTORY}", allow_module_level=True)

with (SAMPLE_DIRECTORY / "SOURCES.tsv").open(encoding="utf-8") as sources:
    EXPECTATIONS = {
        row["path"]: row["expect"] for row in csv.DictReader(sources, delimiter="\t", quoting=csv.QUOTE_NONE)
    }


def list_samples(directory):
    return [name for name in EXPECTATIONS if name.startswith(f"{directory}/")]


def get_expected_number(name, key):
    return int(re.search(rf"\b{key}=(\d+)", EXPECTATIONS[name])[1])


def ingest_sample(name, *options):
    return invoke_raadi(
        "ingest",
        *options,
        SAMPLE_DIRECTORY / name,
        expected_status=int(EXPECTATIONS[name].startswith("refuse")),
    )


@pytest.mark.parametrize("name", list_samples("catalog"))
def test_a_spreadsheet_gives_the_expected_rows(archive, name):
    result = ingest_sample(name, "--catalog")

    if result.exit_code:
        assert "not a workbook" in result.stderr
    else:
        assert Recording.objects.count() == get_expected_number(name, "rows")
        assert f"the header is row {get_expected_number(name, 'header_row')}," in result.stderr


@pytest.mark.parametrize("name", list_samples("pbcore"))
def test_pbcore_gives_the_expected_records(archive, name):
    result = ingest_sample(name, "--catalog")

    assert Recording.objects.count() == get_expected_number(name, "records")
    assert f"{get_expected_number(name, 'instantiations')} instantiation(s)" in result.stderr
    if title := EXPECTATIONS[name].partition("first_title=")[2]:
        assert Recording.objects.earliest("pk").title.partition(": ")[0] == title


@pytest.mark.parametrize("name", list_samples("bagit"))
def test_a_bag_is_accepted_or_refused_as_expected(archive, name):
    result = ingest_sample(name)

    if not result.exit_code:
        assert f"valid, with {get_expected_number(name, 'payload_files')} payload file(s)" in result.stderr
    elif "Payload-Oxum" in EXPECTATIONS[name]:
        assert "data/bare-filename has the wrong checksum" in result.stderr
        assert "Payload-Oxum is 58.2 (bytes.files), and the payload has 66.2" in result.stderr
    else:
        assert "data/missingFromManifest.txt is not in the manifest" in result.stderr


@pytest.mark.parametrize("name", list_samples("ohms"))
def test_an_ohms_record_gives_the_expected_index_and_its_metadata(archive, name):
    document = read_document(SAMPLE_DIRECTORY / name)

    ingest_sample(name, "--catalog")

    assert len(document.index_points) == get_expected_number(name, "index_points")
    if document.index_points:
        assert document.index_points[0].start == get_expected_number(name, "first_index")
    assert not document.translations  # The samples have only placeholders.
    assert Recording.objects.get().title == " ".join(document.catalog_record["Title"].split())


def test_the_pbcore_export_is_valid(archive, tmp_path):
    create_recordings([COMPLETE_METADATA, Metadata(title="Bare")], None)
    invoke_raadi("ingest", write_speech(tmp_path / "tape.wav", 0.5), "--language", "sw")
    schema = etree.XMLSchema(file=str(SAMPLE_DIRECTORY / "schemas" / "pbcore-2.1.xsd"))

    invoke_raadi("export", tmp_path / "catalog.xml")

    assert schema.validate(etree.parse(tmp_path / "catalog.xml")), schema.error_log

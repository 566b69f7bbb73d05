import struct

import pytest

from ingest.audio.tags import convert_tags
from ingest.description.cataloging import create_recordings, read_metadata
from ingest.description.metadata import Metadata, Person
from ingest.discovery import Source
from ingest.pipeline import IngestOptions, ingest_source
from tests.ingest.media import convert_audio, write_speech

TAGS = {"title": "Gabay", "artist": "Maxamed", "album": "Suugaan", "date": "1977", "comment": "قصيدة"}


def ingest_metadata(path, **options):
    return read_metadata(ingest_source(Source(path), IngestOptions(language="sw", **options)).recording)


@pytest.mark.parametrize(
    ("suffix", "codec"), [(".mp3", "libmp3lame"), (".ogg", "libopus"), (".flac", "flac")]
)
def test_tags_fill_the_fields_that_were_not_given(archive, tmp_path, suffix, codec):
    path = convert_audio(write_speech(tmp_path / "a.wav"), tmp_path / f"K7{suffix}", codec, **TAGS)

    metadata = ingest_metadata(path, date="1978")

    assert (metadata.title, metadata.date, metadata.description) == ("Gabay", "1978", "قصيدة")
    assert (metadata.people, metadata.series) == ((Person("Maxamed"),), ("Suugaan",))
    assert metadata.extra_fields == {"File name": "K7"}


def test_tags_do_not_replace_a_catalogs_values(archive, tmp_path):
    create_recordings([Metadata(identifier="K7", title="Warka", date="1980")], None)

    path = convert_audio(write_speech(tmp_path / "a.wav"), tmp_path / "K7.flac", "flac", **TAGS)
    metadata = ingest_metadata(path)

    assert (metadata.title, metadata.date, metadata.series) == ("Warka", "1980", ("Suugaan",))


def test_a_bwf_description_in_a_windows_code_page_is_read(archive, tmp_path):
    path = write_speech(tmp_path / "K7.wav")
    description = "Émission enregistrée à Djibouti, été 1977"
    chunk = struct.pack("<4sI256s64x10s272x", b"bext", 602, description.encode("cp1252"), b"1977:06:27")
    content = path.read_bytes()
    path.write_bytes(
        b"RIFF" + struct.pack("<I", len(content) + len(chunk) - 8) + b"WAVE" + chunk + content[12:]
    )

    metadata = ingest_metadata(path)

    assert (metadata.title, metadata.description, metadata.date) == ("K7", description, "1977-06-27")


def test_what_machines_write_is_not_metadata():
    tags = {
        "title": "Track 03",
        "artist": "Unknown Artist",
        "date": "0000-00-00",
        "comment-itunnorm-eng": "0000044E",
        "comment": "sTAKE=3\r\nsNOTE=Windy\r\nsTRK1=Boom\r\n",
        "location": "+11.58+043.14/",
    }

    assert convert_tags(tags) == Metadata(description="Windy")

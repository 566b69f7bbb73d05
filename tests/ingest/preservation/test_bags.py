import datetime
import hashlib
import json
import shutil
import zipfile

import pytest
from django.apps import apps
from django.conf import settings
from django.core.management import call_command

from ingest import models
from ingest.administration.publishing import set_access
from ingest.description.cataloging import apply_metadata, create_recordings, read_metadata
from ingest.description.metadata import Metadata
from ingest.formats import bagit
from ingest.models import Access, Chapter, Master, PreservationEvent, Recording, Tier, User
from ingest.preservation.bag_rows import SIMPLE_MODELS
from ingest.review.judgments import judge_hit
from ingest.review.suggestions import create_suggestion
from ingest.transcripts.chapters import replace_chapters
from ingest.transcripts.corrections import SegmentEdit, read_snapshots, save_correction
from ingest.transcripts.passages import append_passages, load_complete_passages, load_transcript
from ingest.transcripts.redactions import add_redaction
from ingest.transcripts.revisions import restore_revision
from tests.ingest.commands import invoke_raadi, search_titles
from tests.ingest.description.test_cataloging import COMPLETE_METADATA
from tests.ingest.factories import build_segment
from tests.ingest.media import list_media_files, write_speech, write_transcribed_speech

EXPORTED_MODELS = {
    *(model.__name__ for model in SIMPLE_MODELS.values()),
    *("Recording", "RecordingTerm", "Master", "PreservationEvent", "Passage", "Revision"),
}
OMITTED_MODELS = {
    "Job": "unfinished decoding is queued again",
    "Modification": "describes what this site has shown to harvesters",
    "ReviewProgress": "derived from the passages",
    "AccessGrant": "holds visitors' contact details and secret links of this site",
    "Upload": "a transfer in progress",
    "Upload_stored_recordings": "a transfer in progress",
    "PlayStatistic": "describes this site's visitors",
    "User_assigned_recordings": "describes this site's staff",
}


def empty_archive():
    call_command("flush", interactive=False, verbosity=0)
    for directory in (settings.MEDIA_ROOT, settings.INDEX_DIRECTORY):
        shutil.rmtree(directory)


def write_bag(root, checksums=None):
    """Add tag files for the payload, or for `checksums`."""
    files = [path for path in (root / "data").rglob("*") if path.is_file()]
    actual = {
        path.relative_to(root).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for path in files
    }
    bagit.write_tag_files(root, actual, {})
    if checksums:
        (root / "tagmanifest-sha256.txt").unlink()
        with (root / "manifest-sha256.txt").open("a") as manifest:
            manifest.writelines(f"{checksum}  {name}\n" for name, checksum in checksums.items())
    return root


def describe_archive():
    """Return everything but primary keys and this archive's own paths."""
    local_names = {"id", "collection_id", "recording_id", "master_id", "quoted_source_path", "sibling_key"}
    local_names |= {"user_id", "author_id", "before", "after"}

    def list_rows(rows):
        return [
            {key: value for key, value in row.items() if key not in local_names}
            for row in rows.order_by("pk").values()
        ]

    def list_passages(passages):
        return [(item.segment, item.state, bool(item.revision_id)) for item in passages]

    description = {}
    for recording in Recording.objects.all():
        revisions = recording.revisions.order_by("pk")
        description[recording.public_id] = {
            "row": list_rows(Recording.objects.filter(pk=recording.pk)),
            "metadata": read_metadata(recording),
            "collection": recording.collection and recording.collection.description,
            "masters": list_rows(recording.masters.all()),
            "files": [
                path.read_bytes() for master in recording.masters.all() for path in master.stored_paths
            ],
            "checks": list_rows(
                PreservationEvent.objects.filter(master__recording=recording, kind="fixity_check")
            ),
            "revisions": list_rows(revisions),
            "history": [
                (item.author.username, list_passages(read_snapshots(item.before, include_hypotheses=True)))
                for item in revisions
            ],
            "audit": list_rows(
                models.AuditEntry.objects.filter(recording=recording).exclude(action="import_bag")
            ),
            **{
                key: list_rows(model.objects.filter(recording=recording))
                for key, model in SIMPLE_MODELS.items()
                if key != "audit_log"
            },
            **{
                tier: list_passages(load_complete_passages(recording.passages.filter(tier=tier)))
                for tier in Tier
            },
            "public": [load_transcript(recording, tier, include_hypotheses=True) for tier in Tier],
        }
    return description


def test_every_model_that_depends_on_a_recording_is_exported_or_omitted_on_purpose():
    dependent = {Recording}
    for _depth in range(3):
        dependent |= {
            model
            for model in apps.get_models(include_auto_created=True)
            if any(field.related_model in dependent for field in model._meta.fields)
        }

    assert {model.__name__ for model in dependent} == EXPORTED_MODELS | set(OMITTED_MODELS)


def test_an_exported_bag_restores_an_empty_archive_with_nothing_missing(archive, tiny_model, tmp_path):
    write_transcribed_speech(tmp_path / "tapes" / "K1_A.wav", "sir qarsoon", 2.0)
    write_speech(tmp_path / "tapes" / "K1_B.wav", 3.0, seed=1)
    invoke_raadi("ingest", tmp_path / "tapes")
    recording, user = Recording.objects.get(), User.objects.create(username="transcriber")
    apply_metadata(recording, COMPLETE_METADATA, user)
    models.Collection.objects.update(description="The tapes")
    create_recordings([Metadata("K2", "Not digitized")], None)
    decoded = recording.passages.exclude(posteriors=b"").first()
    original_text = decoded.text
    save_correction(
        recording, [decoded.pk], [SegmentEdit(decoded.start, decoded.end, "geel", is_reviewed=False)], user
    )
    append_passages(recording, [build_segment("chameau", 3.0, "fr")], Tier.TRANSLATION)
    replace_chapters(recording, [Chapter(start=2.5, title="Abaar", keywords=["ceel"])])
    create_suggestion(recording, 0.0, "sir kale")
    judge_hit(recording, "geel", 3.0, 3.5, True)
    add_redaction(recording, 0.0, 0.4, "A name", user)
    set_access([recording], Access.EMBARGOED, user, datetime.date(2100, 1, 1))
    invoke_raadi("verify")
    expected = describe_archive()

    invoke_raadi("export", tmp_path / "bag")
    empty_archive()
    for _run in range(2):
        invoke_raadi("ingest", tmp_path / "bag")

    assert describe_archive() == expected
    assert (search_titles("geel"), search_titles('"sir qarsoon"')) == (["Gabay"], [])
    assert not User.objects.get().is_active and not User.objects.get().has_usable_password()
    directory = tmp_path / "bag" / "data" / "recordings" / recording.public_id
    assert "sir qarsoon" in (directory / "transcript.vtt").read_text("utf-8")
    invoke_raadi("verify")
    restore_revision(models.Revision.objects.get(), None)
    texts = [segment.text for segment in load_transcript(Recording.objects.get(title="Gabay"))]
    assert original_text in texts and "geel" not in texts


@pytest.fixture
def exported_bag(archive, tmp_path):
    invoke_raadi("ingest", write_transcribed_speech(tmp_path / "tape.wav", duration=0.5))
    invoke_raadi("export", tmp_path / "bag")
    return tmp_path / "bag"


def test_a_wrong_checksum_rejects_the_bag_and_names_the_file(exported_bag, archive):
    [path] = exported_bag.rglob("*.wav")
    path.write_bytes(path.read_bytes()[:-1] + b"\1")
    empty_archive()

    result = invoke_raadi("ingest", exported_bag, expected_status=1)

    assert "masters/1-tape.wav has the wrong checksum" in result.stderr
    assert not Recording.objects.exists() and not list_media_files(archive)


@pytest.mark.parametrize(
    ("section", "values"),
    [
        ("recording", {"access": "everyone"}),
        ("metadata", {"date": "soon"}),
        ("masters", {"path": "../../x.wav"}),
        ("masters", {"checksum": "../x"}),
    ],
)
def test_a_valid_bag_with_invalid_content_leaves_nothing(exported_bag, archive, section, values):
    [path] = exported_bag.rglob("recording.json")
    content = json.loads(path.read_bytes())
    (content[section][0] if section == "masters" else content[section]).update(values)
    path.write_text(json.dumps(content), encoding="utf-8")
    empty_archive()

    assert "cannot be restored" in invoke_raadi("ingest", write_bag(exported_bag), expected_status=1).stderr
    assert not Recording.objects.exists() and not list_media_files(archive)


def test_a_bag_restores_a_lost_master_and_an_altered_one_is_not_exported(exported_bag, tmp_path):
    path = Master.objects.get().path
    path.chmod(0o600)
    path.write_bytes(bytes(path.stat().st_size))

    assert "wrong checksum" in invoke_raadi("export", tmp_path / "second", expected_status=1).stderr
    assert not list(tmp_path.glob("*second*"))
    invoke_raadi("ingest", exported_bag)
    invoke_raadi("verify")


def test_the_audio_of_another_tool_s_zipped_bag_is_ingested(archive, tmp_path):
    write_transcribed_speech(tmp_path / "source" / "bag" / "data" / "100% tape.wav", duration=0.5)
    write_bag(tmp_path / "source" / "bag")

    invoke_raadi("ingest", shutil.make_archive(tmp_path / "bag", "zip", tmp_path / "source"))

    assert search_titles("roob") == ["100% tape"]
    assert list_media_files(archive) == sorted(Master.objects.get().stored_paths)


@pytest.mark.parametrize(
    "name", ["../outside.txt", "data/../../outside.txt", "/outside.txt", "C:\\outside.txt"]
)
def test_a_manifest_cannot_name_a_file_outside_the_bag(tmp_path, name):
    (tmp_path / "outside.txt").write_bytes(b"")
    (tmp_path / "bag" / "data").mkdir(parents=True)

    with pytest.raises(bagit.BagError, match="leads outside the bag"):
        bagit.validate_bag(write_bag(tmp_path / "bag", {name: hashlib.sha256().hexdigest()}))


def test_a_link_in_a_bag_is_refused(tmp_path):
    (tmp_path / "outside.txt").write_bytes(b"")
    (tmp_path / "bag" / "data").mkdir(parents=True)
    (tmp_path / "bag" / "data" / "link.txt").symlink_to(tmp_path / "outside.txt")

    with pytest.raises(bagit.BagError, match=r"data/link\.txt is a link"):
        bagit.validate_bag(write_bag(tmp_path / "bag"))


@pytest.mark.parametrize(
    ("name", "size", "message"), [("../x", 1, "leads outside"), ("data/x", 10**7, "expands to more")]
)
def test_a_zip_archive_past_a_limit_is_not_unpacked(tmp_path, monkeypatch, name, size, message):
    monkeypatch.setattr(bagit, "MIN_EXPANSION_LIMIT", 10**6)
    (tmp_path / "output").mkdir()
    with zipfile.ZipFile(tmp_path / "bag.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("bagit.txt", "")
        archive.writestr(name, bytes(size))

    with pytest.raises(bagit.BagError, match=message):
        bagit.extract_bag(tmp_path / "bag.zip", tmp_path / "output")
    assert not list((tmp_path / "output").iterdir())

import datetime

import pytest

from ingest.administration.deletion import delete_recordings
from ingest.administration.publishing import set_access
from ingest.description.cataloging import apply_metadata, create_recordings, read_metadata
from ingest.description.metadata import Metadata, Person
from ingest.models import Access, AuditEntry, Master, Recording, TranscriptStatus
from tests.ingest.commands import invoke_raadi, search_titles
from tests.ingest.description.test_cataloging import COMPLETE_METADATA
from tests.ingest.media import write_transcribed_speech

pytestmark = pytest.mark.usefixtures("archive")


@pytest.fixture
def import_catalog(tmp_path):
    def run_import(text, *arguments, expected_status=0):
        path = tmp_path / "catalog.csv"
        path.write_text(text, encoding="utf-8")
        return invoke_raadi("ingest", "--catalog", path, *arguments, expected_status=expected_status)

    return run_import


@pytest.fixture
def write_tapes(tmp_path):
    def write_files(*names):
        for seed, name in enumerate(names):
            write_transcribed_speech(tmp_path / "tapes" / name, duration=0.5, seed=seed)
        return tmp_path / "tapes"

    return write_files


def list_file_names():
    return {
        item.title: [master.original_name for master in item.masters.all()]
        for item in Recording.objects.all()
    }


def list_access():
    return dict(Recording.objects.values_list("title", "access"))


def test_rows_match_files_by_name_or_identifier(import_catalog, write_tapes):
    tapes = write_tapes(
        "K7-0412_B.wav", "K7-0412_A.wav", "x/Two.wav", "x/one.wav", "rtd_77_1.wav", "stray.wav"
    )
    catalog = (
        "ID,Title,File,Donor\nK7-0412,Sides\nK7-9,Named,x\\two.WAV; one\n"
        "RTD/77/1,Slashes\nK7-10,Lost,,Waaberi\n"
    )

    result = import_catalog(catalog, tapes)

    assert list_file_names() == {
        "Sides": ["K7-0412_A.wav", "K7-0412_B.wav"],
        "Named": ["Two.wav", "one.wav"],
        "Slashes": ["rtd_77_1.wav"],
        "Lost": [],
        "stray": ["stray.wav"],
    }
    assert "stray.wav matches no row" in result.stderr
    assert "row 5\tnew\tK7-10\tLost\tprivate\t\tnot digitized: no file matches" in result.stdout
    assert search_titles("Waaberi") == ["Lost"]
    assert "4 unchanged" in import_catalog(catalog, tapes).stderr
    assert Master.objects.count() == 6


def test_a_dry_run_shows_each_row_and_stores_nothing(import_catalog, write_tapes):
    result = import_catalog(
        "ID,Date\nK1,1978\nK2,03/04/1978\n", write_tapes("K1.wav"), "--dry-run", expected_status=1
    )

    assert [line.split("\t")[:3] for line in result.stdout.splitlines()[:2]] == [
        ["row 2", "new", "K1"],
        ["row 3", "error", "K2"],
    ]
    assert "row 3: date='03/04/1978' is ambiguous" in result.stderr
    assert not Recording.objects.exists()


def test_a_faulty_row_holds_back_its_file_and_the_rest_go_in(import_catalog, write_tapes):
    catalog = "ID,Title,Date\nK1,Good,1978\nK2,Bad,soon\nK3,Twice\nk3,Again\n"

    result = import_catalog(catalog, write_tapes("K1.wav", "K2.wav"), "--publish", expected_status=1)

    assert list_file_names() == {"Good": ["K1.wav"]}
    assert "K2.wav is not ingested" in result.stderr
    assert "row 4: row 5 describes the same recording" in result.stderr


def test_a_name_that_fits_several_files_is_an_error(import_catalog, write_tapes):
    tapes = write_tapes("a/1.wav", "b/1.wav")

    result = import_catalog("Title,File\nVague,1.wav\n", tapes, "--dry-run", expected_status=1)
    import_catalog("Title,File\nFirst,a/1.wav\nSecond,b/1.wav\n", tapes)

    assert "matches several files" in result.stderr
    assert Master.objects.get(recording__title="Second").source_path.parent.name == "b"


@pytest.mark.parametrize("is_audio_first", [True, False])
def test_audio_and_its_catalog_may_arrive_separately(import_catalog, write_tapes, is_audio_first):
    tapes = write_tapes("K1_A.wav", "K1_B.wav", "other.wav")
    steps = [
        lambda: invoke_raadi("ingest", tapes),
        lambda: import_catalog("ID,Title,File\nK1,Tape\n,Named,other.wav\n"),
    ]

    for step in steps if is_audio_first else reversed(steps):
        step()

    assert list_file_names() == {"Tape": ["K1_A.wav", "K1_B.wav"], "Named": ["other.wav"]}
    assert not Recording.objects.filter(transcript_status=TranscriptStatus.NOT_DIGITIZED).exists()


def test_blank_cells_erase_nothing(import_catalog):
    [recording] = create_recordings([COMPLETE_METADATA], None)

    import_catalog(
        "ID,Title,Title (ar),Title (en),Poet,Singer,Subjects,Shelf,Box\nk7-0412,,,Poem,,Magool,,,3\n"
    )

    stored = read_metadata(recording)
    assert stored.people == (*COMPLETE_METADATA.people, Person("Magool", "singer"))
    assert stored.other_titles == COMPLETE_METADATA.other_titles | {"en": "Poem"}
    assert stored.extra_fields == COMPLETE_METADATA.extra_fields | {"Box": "3"}
    assert (stored.title, stored.subjects) == ("Gabay", COMPLETE_METADATA.subjects)


def test_rows_without_a_key_are_not_duplicated_and_overwrite_nothing(import_catalog):
    for place in ("Obock", "Obock", "Dikhil"):
        import_catalog(f"Title,Place\nWarka,{place}\n")

    assert [read_metadata(item).places for item in Recording.objects.order_by("pk")] == [
        ("Obock",),
        ("Dikhil",),
    ]


def test_a_deleted_recording_stays_deleted(import_catalog):
    delete_recordings(create_recordings([Metadata("K1", "Old")], None), None)

    assert "skipped" in import_catalog("ID,Title\nK1,New\n").stdout
    assert Recording.objects.get().title == "Old"


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "xml"])
def test_export_then_import_changes_nothing(tmp_path, write_tapes, suffix):
    invoke_raadi("ingest", write_tapes("a  b.wav", "K2_A.wav", "K2_B.wav"), "--publish")
    recordings = create_recordings([COMPLETE_METADATA, Metadata(title="Bare"), Metadata(title="Bare")], None)
    set_access(recordings[:1], Access.EMBARGOED, None, datetime.date(2100, 1, 1))
    apply_metadata(recordings[1], Metadata(rights="Restricted"), None)
    entry_count = AuditEntry.objects.count()

    invoke_raadi("export", tmp_path / f"export.{suffix}")
    result = invoke_raadi("ingest", "--catalog", tmp_path / f"export.{suffix}", "--publish")

    assert "5 row(s), 5 unchanged" in result.stderr
    assert AuditEntry.objects.count() == entry_count


ACCESS_CATALOG = """Title,ID,Access,Embargo,Confidential,Rights
open,1,Public,,,Public domain
closed,2,privé,,,
blank,3,,,,
unclear,4,Reading room only,,,
listed,5,Catalog only,,,
later,6,public,2099,,
hidden,7,public,,yes,
"""


def test_a_catalog_alone_publishes_nothing(import_catalog):
    import_catalog(ACCESS_CATALOG)

    assert set(list_access().values()) == {Access.PRIVATE}


def test_publishing_stops_at_what_each_row_allows(import_catalog, write_tapes):
    import_catalog(ACCESS_CATALOG, write_tapes("2.wav", "stray.wav"), "--publish")

    exposed = {title: access for title, access in list_access().items() if access != Access.PRIVATE}
    assert exposed == {"open": "public", "listed": "catalog_only", "later": "embargoed"}
    assert Recording.objects.get(title="later").embargo_until == datetime.date(2100, 1, 1)


def test_a_repeated_import_restricts_but_does_not_undo_a_takedown(import_catalog):
    import_catalog("ID,Title,Rights\nK1,down,RTD\nK2,up,RTD\nK3,secret,Confidential\n", "--publish")
    set_access(Recording.objects.filter(title="down"), Access.PRIVATE)

    result = import_catalog("ID,Access\nK1,public\n", "--publish")
    assert list_access() == {"down": "private", "up": "public", "secret": "private"}
    assert "a librarian restricted it" in result.stdout
    import_catalog("ID,Access\nK2,private\n")
    assert list_access()["up"] == "private"


def test_a_public_record_does_not_publish_audio_that_arrives_later(import_catalog, write_tapes):
    import_catalog("ID,Title\nK1,Tape\n", "--publish")

    import_catalog("ID,Title\nK1,Tape\n", write_tapes("K1.wav"))

    assert list_access() == {"Tape": "catalog_only"}

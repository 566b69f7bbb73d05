import datetime
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.description.metadata import Metadata, Person, clean_metadata
from ingest.errors import CatalogError
from ingest.formats.catalog import spreadsheets
from ingest.formats.catalog.access_cells import AccessRule
from ingest.formats.catalog.cells import join_values, split_values
from ingest.formats.catalog.columns import guess_target, guess_targets
from ingest.formats.catalog.entries import CatalogEntry, parse_entries
from ingest.formats.catalog.reading import read_catalog
from ingest.formats.catalog.writing import CATALOG_FORMATS

CLEAN = 'Identifier,Title,Date,Poet\nK7-1,"Été, à Obock",24/03/1978,Cali\nK7-2,Gabay,03/04/1978,\n'


def read_entries(directory, content):
    path = directory / "catalog"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    table = read_catalog(path).table
    return parse_entries(table, guess_targets(table))


def build_workbook(rows, number_formats=None):
    workbook, output = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    for coordinate, number_format in (number_formats or {}).items():
        workbook.active[coordinate].number_format = number_format
    workbook.save(output)
    return output.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("03/04/1978", "28583").encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        "Archives de la radio, 1978\n\nCote;Titre;Date;Poète\nK7-1;Été, à Obock;24/03/1978;Cali\n;;;\n"
        "K7-2;Gabay;03/04/1978\n",
        CLEAN.replace("Identifier,Title,Date,Poet", "الرقم,العنوان,التاريخ,الشاعر"),
        CLEAN.replace("Identifier,Title", " IDENTIFIER , dc.title").replace("Été, ", "Été,\n"),
        build_workbook(
            [
                ["Tapes"],
                ["Shelf mark", "Title", "Date", "Poet"],
                ["K7-1", "Été, à Obock", datetime.datetime(1978, 3, 24), "Cali"],
                ["K7-2", "Gabay", "3 avril 1978"],
            ]
        ),
    ],
    ids=["UTF-16", "Windows", "French", "Arabic", "multi-line", "workbook"],
)
def test_a_catalog_reads_the_same_however_it_was_saved(tmp_path, content):
    assert [entry.metadata for entry in read_entries(tmp_path, content)] == [
        Metadata("K7-1", "Été, à Obock", date="1978-03-24", people=(Person("Cali", "poet"),)),
        Metadata("K7-2", "Gabay", date="1978-04-03"),
    ]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("Title (French)", "title:fr"),
        ("titre_ar", "title:ar"),
        ("Titre en somali", "title:so"),
        ("title_en", "title:en"),
        ("العنوان بالعربية", "title:ar"),
        ("Title ID", "extra"),
        ("Subject 2", "subjects"),
        ("Mots clés", "subjects"),
        ("Date (JJ/MM/AAAA)", "date"),
        ("Date digitized", "extra"),
        ("Présentateur", "people:presenter"),
    ],
)
def test_a_header_names_its_target(header, expected):
    assert guess_target(header) == expected


def test_workbook_cells_keep_the_precision_that_they_show(tmp_path):
    rows = [["ID", "Date"], [412, datetime.datetime(1978, 3, 1)], [7.0, 1977]]

    entries = read_entries(tmp_path, build_workbook(rows, {"A2": "00000", "B2": "mmm-yy"}))

    assert [(item.metadata.identifier, item.metadata.date) for item in entries] == [
        ("00412", "1978-03"),
        ("7", "1977"),
    ]


def test_roles_languages_and_split_dates_are_read(tmp_path):
    [entry] = read_entries(
        tmp_path,
        "Title,Year,Month,Day,Language,People,Contributor,Role,Shelf\n"
        "A,1978,mars,4,Somali et arabe,Maxamed (Hadraawi); Cali (poète),Aamina,Host,12\n",
    )

    assert entry.metadata == Metadata(
        title="A",
        date="1978-03-04",
        language="so",
        other_languages=("ar",),
        people=(Person("Maxamed (Hadraawi)"), Person("Cali", "poet"), Person("Aamina", "presenter")),
        extra_fields={"Shelf": "12"},
    )


def test_row_numbers_are_not_identifiers(tmp_path):
    assert read_entries(tmp_path, "N°,Titre\n1,A\n2,B\n")[0].metadata.identifier is None
    assert read_entries(tmp_path, "N°,Titre\n412,A\n413,B\n")[0].metadata.identifier == "412"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Title,Date\nA,03/04/1978\n", "1978-04-03 or 1978-03-04"),
        ("Title,Date\nA,03/04/1978\nB,24/03/1978\nC,03/24/1978\n", "ambiguous"),
        ("Title,Date\nA, b,1978\n", "3 cells and the header has 2"),
    ],
)
def test_a_faulty_row_has_an_error_that_names_the_cause(tmp_path, content, message):
    assert message in read_entries(tmp_path, content)[0].error


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ('Title,Date\n"A,1978\nB,1979\n', "line 2: a quotation mark"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "not a workbook"),
        (b"PK\x03\x04" + bytes(100), "not a workbook"),
        ("<html/>", "no PBCore or OHMS record"),
        ("<a>" * 300 + "</a>" * 300, "deeper than 256"),
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "notes.txt">]><a>&e;</a>', "entity"),
        ("Title" + ",x" * 500 + "\nA\n", "501 columns"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unreadable_catalog_is_refused(tmp_path, content, message):
    with pytest.raises(CatalogError, match=message):
        read_entries(tmp_path, content)


def test_a_workbook_that_expands_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(spreadsheets, "MAX_EXPANDED_BYTES", 1_000_000)
    output = io.BytesIO(build_workbook([["Title"]]))
    with zipfile.ZipFile(output, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 1_000_001)

    with pytest.raises(CatalogError, match="expands to more than 1 MB"):
        read_entries(tmp_path, output.getvalue())


def test_exported_cells_are_never_formulas():
    entries = [CatalogEntry(Metadata("-1", "=1+1", description="@SUM(A1)", extra_fields={"=A1": "+2"}))]

    text = CATALOG_FORMATS["csv"].write(entries).decode()
    sheet = openpyxl.load_workbook(io.BytesIO(CATALOG_FORMATS["xlsx"].write(entries))).active

    assert all(f'"\'{cell}"' in text for cell in ("-1", "=1+1", "@SUM(A1)", "=A1", "+2"))
    assert {cell.data_type for row in sheet for cell in row if cell.value} == {"s"}


TEXTS = st.text("a=';|,\"\\\n#ع<", min_size=1, max_size=6).filter(str.strip)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(TEXTS.map(lambda text: " ".join(text.split())), max_size=3))
def test_joined_values_split_back(values):
    assert split_values(join_values(values)) == values


@pytest.mark.parametrize("format_name", CATALOG_FORMATS)
@settings(derandomize=True, deadline=None, max_examples=25)
@given(text=TEXTS, name=TEXTS)
def test_an_export_reads_back(tmp_path_factory, format_name, text, name):
    metadata = clean_metadata(
        Metadata(
            identifier=name,
            title=text,
            other_titles={"fr": name},
            description=text,
            series=(name,),
            people=(Person(name), Person(text, name)),
            subjects=(text, name),
            language="so",
            other_languages=("aa", "fr"),
            date="197X",
            source_carrier=text,
            extra_fields={"Date": text, "Access": name, name: text},
        )
    )
    entry = CatalogEntry(
        metadata, 0, "0123", ("a;b.wav",), AccessRule("embargoed", datetime.date(2100, 1, 1))
    )

    [result] = read_entries(tmp_path_factory.mktemp("export"), CATALOG_FORMATS[format_name].write([entry]))

    result.row_number = 0
    assert result == entry

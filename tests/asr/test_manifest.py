import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asr.errors import ManifestError
from asr.manifest import ManifestRow, read_manifest

CLEAN = "path\tspeaker\tsentence\nclips/1.wav\t\tHaa, waa roob\nclips/2.wav\tA\tL'été est déjà là\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").replace("/", "\\").encode(),
        CLEAN.replace("\t", ";").encode(),
        CLEAN.replace("path", " PATH ").replace("sentence", "Sentence").encode(),
        ("Test clips\n\n" + CLEAN.replace("\n", "\n\t\t\n")).encode(),
        CLEAN.replace("Haa, waa roob", '"Haa, waa roob"').replace("\t", ",").encode(),
        CLEAN.replace("Haa, waa roob", '"Haa,\r\nwaa roob"').encode(),
    ],
)
def test_a_manifest_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "dev.tsv").write_bytes(content)

    assert read_manifest(tmp_path / "dev.tsv") == [
        ManifestRow(tmp_path / "clips/1.wav", "Haa, waa roob"),
        ManifestRow(tmp_path / "clips/2.wav", "L'été est déjà là"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no header row"),
        ("file\ttext\na.wav\troob\n", "no header row with the columns path and sentence"),
        ("path\tsentence\n", "no rows"),
        ("path\tsentence\na.wav\n", "row 2"),
        ("path,sentence\na.wav,haa, roob\n", "row 2"),
        ("path\tsentence\na.wav\t" + "a" * 200_000, "field limit"),
    ],
    ids=["empty", "other columns", "header only", "short row", "unquoted comma", "long cell"],
)
def test_an_unusable_manifest_is_refused_with_its_cause(tmp_path, content, message):
    (tmp_path / "dev.tsv").write_text(content)

    with pytest.raises(ManifestError, match=message):
        read_manifest(tmp_path / "dev.tsv")


@pytest.mark.parametrize("last_sentence", ["maya", 'maya"'])
def test_an_unbalanced_quotation_mark_does_not_swallow_the_next_row(tmp_path, last_sentence):
    (tmp_path / "dev.tsv").write_text(f'path\tsentence\na.wav\t"haa\nb.wav\t{last_sentence}\n')

    assert [row.sentence for row in read_manifest(tmp_path / "dev.tsv")] == ["haa", last_sentence]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text("ab ,;\t\"'éع", max_size=12), min_size=1, max_size=4), st.sampled_from("\t,;"))
def test_sentences_written_by_a_csv_writer_read_back(tmp_path_factory, sentences, delimiter):
    path = tmp_path_factory.mktemp("manifest") / "dev.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(
            [("path", "sentence"), *(("a.wav", text) for text in sentences)]
        )

    assert [row.sentence for row in read_manifest(path)] == [sentence.strip() for sentence in sentences]

import os
import subprocess
import sys

import pytest

from languages import Token, get_analysis_version, get_language, list_languages, registry


@pytest.fixture
def spelling_directory(tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "_spelling_directory", tmp_path)
    return tmp_path


@pytest.mark.parametrize("code", ["so", "SO", "som", "so-DJ", "so_SO", "Somali"])
def test_aliases_give_the_same_language(code):
    assert get_language(code) is get_language("so")


def test_packages_are_discovered():
    names = {language.code: language.name for language in list_languages()}
    assert names == {"aa": "Afar", "ar": "Arabic", "fr": "French", "so": "Somali"}


def test_unknown_code_gets_generic_rules():
    language = get_language("mdw")
    assert language.normalize_text("Straße, NGÁ 12 😀 中文") == [
        Token("strasse", 0, 6),
        Token("ngá", 8, 11),
        Token("12", 12, 14),
        Token("中", 17, 18),
        Token("文", 18, 19),
    ]
    assert language.stem_word("ngá") == "nga"


def test_combining_marks_stay_inside_a_word():
    assert [token.text for token in get_language("hi").tokenize_text("हिन्दी भाषा")] == ["हिन्दी", "भाषा"]


def test_code_cannot_name_a_path(spelling_directory):
    assert registry.get_spelling_path("../../etc/passwd").parent == spelling_directory


def test_installed_table_changes_the_analysis_and_the_version(spelling_directory):
    versions = [get_analysis_version()]
    table_path = spelling_directory / "so.tsv"
    for index, (content, expected) in enumerate(
        [("hadii\thaddii\n", "hadii"), ("haddii\thadii\n", "haddii")]
    ):
        table_path.write_text(content, encoding="utf-8")
        os.utime(table_path, (index, index))
        assert get_language("so").normalize_word("haddii") == expected
        versions.append(get_analysis_version())
    assert len(set(versions)) == 3
    table_path.unlink()
    assert get_analysis_version() == versions[0]


def test_getting_a_language_loads_no_other_language():
    script = "import sys, languages; languages.get_language('so'); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert "languages.somali.language" in modules.split()
    assert not {"languages.french.language", "languages.arabic.language", "Stemmer", "rapidfuzz"} & set(
        modules.split()
    )

import json

import pytest
from click.testing import CliRunner

from languages import registry
from portal.cli import cli


@pytest.fixture
def run_command(tmp_path, monkeypatch):
    monkeypatch.setenv("RAADI_HOME", str(tmp_path / "home"))
    # The command sets this; monkeypatch restores it afterwards.
    monkeypatch.setattr(registry, "_spelling_directory", None)
    return lambda *arguments, stdin=None: CliRunner().invoke(cli, ["text", *map(str, arguments)], input=stdin)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("normalize", "haddii laba\n\n\nbisha\n"),
        ("roots", "had-ii lab-a\n\n\nbish-a\n"),
        ("stems", "hadii lab\n\n\nbil\n"),
        ("phones", "h a d iː l a b a\n\n\nb i ʃ a\n"),
    ],
)
def test_one_output_line_per_input_line(run_command, command, expected):
    result = run_command(command, "--language", "so", stdin="\ufeffHadii 2\r\n\r\n😀\nbisha".encode())
    assert (result.exit_code, result.stdout) == (0, expected)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_other_encodings_need_the_option(run_command, encoding):
    content = "été".encode(encoding)
    result = run_command("normalize", "--language", "fr", stdin=content)
    assert result.exit_code == 1
    assert "--encoding" in result.stderr
    assert (
        run_command("normalize", "--language", "fr", "--encoding", encoding, stdin=content).stdout == "ete\n"
    )


def test_learned_table_is_used_by_later_commands(run_command, tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "a.TXT").write_text("dhaw dhaw dhaw dhow\n", encoding="utf-8")
    (tmp_path / "texts" / "b.jsonl").write_text(json.dumps({"text": "<b>dhaw</b>"}), encoding="utf-8")
    assert run_command("normalize", "--language", "so", stdin="dhaw hadii").stdout == "dhow haddii\n"
    assert run_command("learn-spelling", tmp_path / "texts", "--language", "so").exit_code == 0
    assert run_command("normalize", "--language", "so", stdin="dhow hadii").stdout == "dhaw haddii\n"


@pytest.mark.parametrize(
    ("name", "content", "message"), [("a.txt", "12\n", "no words"), ("a.jsonl", "[1]", "line 1")]
)
def test_unusable_corpus_installs_nothing(run_command, tmp_path, name, content, message):
    (tmp_path / name).write_text(content, encoding="utf-8")
    result = run_command("learn-spelling", tmp_path / name, "--language", "so")
    assert result.exit_code == 1
    assert message in result.stderr
    assert not (tmp_path / "home" / "spelling").exists()

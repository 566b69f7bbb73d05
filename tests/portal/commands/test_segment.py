import json

import pytest
from click.testing import CliRunner

from languages import registry
from portal.cli import cli

DIALOGUE = "أريد السفر إلى سوسة\nنعم وماذا أيضا\nوإلى قربص\n"


@pytest.fixture
def run_command(tmp_path, monkeypatch):
    monkeypatch.setenv("RAADI_HOME", str(tmp_path / "home"))
    # The command sets this; monkeypatch restores it afterwards.
    monkeypatch.setattr(registry, "_spelling_directory", None)
    return lambda *arguments, stdin=None: CliRunner().invoke(
        cli, ["segment", *map(str, arguments)], input=stdin
    )


def test_json_has_the_documented_keys(run_command):
    output = json.loads(run_command("--json", stdin=DIALOGUE.encode()).stdout)
    assert output["turns"][2]["words"][0]["morphemes"][1] == {"text": "إلى", "upos": "ADP"}
    assert output["units"][0]["unit_type"] == "dispersed"
    assert output["units"][0]["spans"] == [
        {"turn_index": 0, "start_index": 0, "end_index": 4},
        {"turn_index": 2, "start_index": 0, "end_index": 2},
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1256"])
def test_file_gives_the_same_brackets_in_every_encoding(run_command, tmp_path, encoding):
    path = tmp_path / "dialogue.txt"
    path.write_text(DIALOGUE, encoding=encoding, newline="\r\n")
    assert run_command(path).stdout == "[أريد السفر إلى سوسة]1\n[نعم وماذا أيضا]\n[وإلى قربص]1\n"


def test_method_and_format_are_selectable(run_command):
    assert (
        json.loads(run_command("--json", "--method", "pcfg-ml", stdin=DIALOGUE).stdout)["method"] == "pcfg-ml"
    )
    assert run_command("--format", "conllu", stdin=DIALOGUE).stdout.count("# sent_id") == 3


def test_empty_input_gives_an_empty_dialogue(run_command):
    assert json.loads(run_command("--json", stdin=b"").stdout) == {"method": "crf", "turns": [], "units": []}


@pytest.mark.parametrize(
    ("content", "message"),
    [("نعم ".encode() * 100_001, "more than 100,000 words"), (bytes(range(256)) * 8, "not text")],
    ids=["long", "binary"],
)
def test_bad_input_gets_a_message(run_command, content, message):
    result = run_command("--json", stdin=content)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_directory_without_a_model_is_refused(run_command, tmp_path):
    assert "has no readable segmenter.npz" in run_command("--model", tmp_path, stdin=DIALOGUE).stderr

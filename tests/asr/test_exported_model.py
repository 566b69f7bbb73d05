import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from asr.errors import ModelError
from asr.exported_model import read_tokens
from asr.recognizer import load_recognizer
from asr.spotting import EditCosts, spot_keyword
from tests.ingest.media import write_speech

TOKENS = ["<s>", "<pad>", " ", "'", "ж", *"ABCDEFGHIJKLMNOPQRSTUVWXYZ"]


def write_export(directory, frames, tokens=TOKENS):
    """Write a graph that ignores its waveform and spells `frames`, in which `_` is the blank."""
    directory.mkdir()
    logits = 12 * np.eye(len(TOKENS), dtype=np.float32)[[TOKENS.index(c) if c != "_" else 0 for c in frames]]
    graph = helper.make_graph(
        [helper.make_node("Constant", [], ["logits"], value=numpy_helper.from_array(logits[None]))],
        "export",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, ["N", "samples"])],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["N", "frames", len(TOKENS)])],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, directory / "model.int8.onnx")
    lines = [f"{token} {index}\n" for index, token in enumerate(tokens)]
    (directory / "tokens.txt").write_text("".join(lines), encoding="utf-8")
    return directory


def transcribe_second(model, language_code, tmp_path):
    (segment,) = load_recognizer(language_code, model).transcribe_file(write_speech(tmp_path / "a.wav", 1))
    return segment


def test_the_languages_lexicon_restores_long_vowels_and_posteriors_are_searchable(tiny_model, tmp_path):
    directory = write_export(tmp_path / "export", "BISHA RAMADAN".ljust(49, "_"))
    segment = transcribe_second(directory, "so", tmp_path)

    assert segment.text == "bisha ramadaan"
    (detection,) = spot_keyword(["ramadaan"], [segment.posteriors], 1.0, EditCosts(8.0, 4.0, 1.5))
    assert detection.start == pytest.approx(0.12)


def test_a_language_without_a_lexicon_is_decoded_greedily_with_double_letters(tmp_path):
    directory = write_export(tmp_path / "export", "HHEL_LO  WORLD".ljust(49, "_"))

    assert transcribe_second(directory / "model.int8.onnx", "en", tmp_path).text == "hello world"


def test_a_lower_frame_rate_keeps_the_times(tmp_path):
    segment = transcribe_second(write_export(tmp_path / "export", "_" * 20 + "END__"), "en", tmp_path)

    assert segment.words[0].start == pytest.approx(0.8, abs=0.04)


def test_tokens_of_another_model_are_refused(tmp_path):
    with pytest.raises(ModelError, match=r"shape \[1, 2, 31\], expected \[N, frames, 30\]"):
        transcribe_second(write_export(tmp_path / "export", "AB", TOKENS[:-1]), "en", tmp_path)


@pytest.mark.parametrize(
    ("content", "message"), [("a\nb\n", "line 1: expected a token and its id"), ("a 0\nb 2\n", "0 to 1")]
)
def test_a_malformed_token_file_is_named(tmp_path, content, message):
    (tmp_path / "tokens.txt").write_text(content)

    with pytest.raises(ModelError, match=message):
        read_tokens(tmp_path / "tokens.txt")

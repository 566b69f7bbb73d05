"""An ONNX export of facebook/wav2vec2-base-960h, in the layout of the Omnilingual ASR exports."""

import json
from pathlib import Path

import pytest

from asr.decoder.language_model import write_language_model
from asr.evaluation import evaluate_recognizer
from asr.manifest import read_manifest
from asr.recognizer import load_recognizer
from asr.training.kneser_ney import estimate_language_model
from languages import get_language
from languages.corpus import read_corpus_lines

pytestmark = pytest.mark.real_model
REPOSITORY = "facebook/wav2vec2-base-960h"


@pytest.fixture
def export_directory(shared_directory, tmp_path):
    import torch
    from huggingface_hub import hf_hub_download
    from transformers import Wav2Vec2ForCTC

    try:
        token_ids = json.loads(Path(hf_hub_download(REPOSITORY, "vocab.json")).read_bytes())
        model = Wav2Vec2ForCTC.from_pretrained(REPOSITORY, attn_implementation="eager").eval()
    except OSError as error:
        pytest.skip(f"{REPOSITORY} is unavailable: {error}")
    torch.onnx.export(
        model,
        (torch.zeros(1, 16000),),
        tmp_path / "model.onnx",
        input_names=["x"],
        output_names=["logits"],
        dynamic_axes={"x": {0: "N", 1: "samples"}, "logits": {0: "N", 1: "frames"}},
        dynamo=False,
    )
    (tmp_path / "tokens.txt").write_text("".join(f"{token} {index}\n" for token, index in token_ids.items()))
    return tmp_path


@pytest.mark.filterwarnings("ignore")
def test_english_is_decoded_greedily_and_through_the_beam_search(export_directory, shared_directory):
    rows = read_manifest(shared_directory / "data" / "speech" / "common-voice" / "en" / "clips.tsv")[:5]
    greedy_rates = evaluate_recognizer(load_recognizer("en", export_directory), rows, lambda count: None)

    lines = read_corpus_lines([shared_directory / "data" / "parallel" / "hornmt.en.txt"])
    sentences = [[token.text for token in get_language("en").tokenize_text(line)] for line in lines]
    vocabulary = {word for words in sentences for word in words if word.isascii() and word.isalpha()}
    write_language_model(estimate_language_model(sentences, vocabulary), export_directory / "trigram.npz")
    recognizer = load_recognizer("en", export_directory)
    beam_rates = evaluate_recognizer(recognizer, rows, lambda count: None)

    assert recognizer.lexicon == vocabulary
    assert greedy_rates.cer < 0.25 and beam_rates.cer < 0.25, (greedy_rates, beam_rates)

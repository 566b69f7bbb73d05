"""Converting a Whisper checkpoint in the transformers layout to int8 CTranslate2, without torch."""

import json
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

TIMESTAMP_STEP = 0.02


def convert_whisper(paths: Mapping[str, Path], output_directory: Path) -> None:
    """`paths` maps model.safetensors, config.json, generation_config.json and tokenizer.json to files."""
    configuration = json.loads(paths["config.json"].read_bytes())
    generation = json.loads(paths["generation_config.json"].read_bytes())
    spec = WhisperSpec(
        configuration["encoder_layers"],
        configuration["encoder_attention_heads"],
        configuration["decoder_layers"],
        configuration["decoder_attention_heads"],
    )
    with safe_open(paths["model.safetensors"], "numpy") as file:
        _WeightLoader(lambda name: file.get_tensor(f"model.{name}")).load_model(spec)
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.register_vocabulary(_list_tokens(paths["tokenizer.json"], configuration["vocab_size"]))
    spec.validate()
    spec.optimize("int8")
    spec.save(str(output_directory))
    shutil.copyfile(paths["tokenizer.json"], output_directory / "tokenizer.json")
    preprocessing = {"feature_size": configuration["num_mel_bins"]}
    (output_directory / "preprocessor_config.json").write_text(json.dumps(preprocessing), encoding="utf-8")


def _list_tokens(tokenizer_path: Path, vocabulary_size: int) -> list[str]:
    token_ids = Tokenizer.from_file(str(tokenizer_path)).get_vocab()
    tokens = sorted(token_ids, key=token_ids.__getitem__)
    # Some tokenizer files omit the timestamp tokens, which end the vocabulary.
    return tokens + [f"<|{index * TIMESTAMP_STEP:.2f}|>" for index in range(vocabulary_size - len(tokens))]


class _WeightLoader:
    def __init__(self, read_tensor: Callable[[str], NDArray[np.floating]]) -> None:
        self._read_tensor = read_tensor

    def load_model(self, spec: Any) -> None:
        self._load_linear(spec.encoder.conv1, "encoder.conv1")
        self._load_linear(spec.encoder.conv2, "encoder.conv2")
        spec.decoder.embeddings.weight = self._read_tensor("decoder.embed_tokens.weight")
        spec.decoder.projection.weight = spec.decoder.embeddings.weight
        for stack, prefix in ((spec.encoder, "encoder"), (spec.decoder, "decoder")):
            stack.position_encodings.encodings = self._read_tensor(f"{prefix}.embed_positions.weight")
            self._load_layer_norm(stack.layer_norm, f"{prefix}.layer_norm")
            for index, layer in enumerate(stack.layer):
                self._load_layer(layer, f"{prefix}.layers.{index}")
                if stack is spec.decoder:
                    self._load_attention(layer.attention, f"{prefix}.layers.{index}.encoder_attn", "q", "kv")

    def _load_layer(self, spec: Any, prefix: str) -> None:
        self._load_attention(spec.self_attention, f"{prefix}.self_attn", "qkv")
        self._load_layer_norm(spec.ffn.layer_norm, f"{prefix}.final_layer_norm")
        self._load_linear(spec.ffn.linear_0, f"{prefix}.fc1")
        self._load_linear(spec.ffn.linear_1, f"{prefix}.fc2")

    def _load_attention(self, spec: Any, prefix: str, *fused_groups: str) -> None:
        """Each of `fused_groups` names the projections that CTranslate2 computes as one product."""
        self._load_layer_norm(spec.layer_norm, f"{prefix}_layer_norm")
        for linear, group in zip(spec.linear, fused_groups, strict=False):
            self._load_linear(linear, *(f"{prefix}.{letter}_proj" for letter in group))
        self._load_linear(spec.linear[-1], f"{prefix}.out_proj")

    def _load_linear(self, spec: Any, *prefixes: str) -> None:
        weights = [self._read_tensor(f"{prefix}.weight") for prefix in prefixes]
        biases = [
            # Key projections have no bias.
            np.zeros_like(weight[:, 0]) if prefix.endswith("k_proj") else self._read_tensor(f"{prefix}.bias")
            for prefix, weight in zip(prefixes, weights, strict=True)
        ]
        spec.weight, spec.bias = np.concatenate(weights), np.concatenate(biases)

    def _load_layer_norm(self, spec: Any, prefix: str) -> None:
        spec.gamma, spec.beta = self._read_tensor(f"{prefix}.weight"), self._read_tensor(f"{prefix}.bias")

"""A Whisper checkpoint with random weights and a byte vocabulary, in the layout of the published ones."""

import json

from safetensors.numpy import save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from tests.asr.tiny_model import generate_tensor

HIDDEN_SIZE = 16
MEL_BIN_COUNT = 80
LANGUAGES = ("en", "fr", "ar", "so")
TASKS = ("translate", "transcribe", "startoflm", "startofprev", "nospeech", "notimestamps")
VOCABULARY_SIZE = 4000
TIMESTAMP_COUNT = 1501


def build_tokenizer():
    special_tokens = [f"<|{name}|>" for name in ("endoftext", "startoftranscript", *LANGUAGES, *TASKS)]
    # CTranslate2 recognizes a multilingual model by its empty token.
    tokens = [*sorted(pre_tokenizers.ByteLevel.alphabet()), ""]
    word_count = VOCABULARY_SIZE - TIMESTAMP_COUNT - len(special_tokens) - len(tokens)
    tokens += [f"Ġmot{index}" for index in range(word_count)]
    tokenizer = Tokenizer(models.BPE({token: index for index, token in enumerate(tokens)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(special_tokens)
    return tokenizer


def generate_tensors():
    square = (HIDDEN_SIZE, HIDDEN_SIZE)
    shapes = {
        "encoder.conv1": (HIDDEN_SIZE, MEL_BIN_COUNT, 3),
        "encoder.conv2": (*square, 3),
        "encoder.embed_positions": (1500, HIDDEN_SIZE),
        "decoder.embed_positions": (448, HIDDEN_SIZE),
        "decoder.embed_tokens": (VOCABULARY_SIZE, HIDDEN_SIZE),
    }
    for stack, attentions in (("encoder", ["self_attn"]), ("decoder", ["self_attn", "encoder_attn"])):
        layer = f"{stack}.layers.0"
        shapes |= {f"{stack}.layer_norm": square[:1], f"{layer}.final_layer_norm": square[:1]}
        shapes |= {f"{layer}.fc1": square, f"{layer}.fc2": square}
        for attention in attentions:
            shapes[f"{layer}.{attention}_layer_norm"] = square[:1]
            shapes |= {f"{layer}.{attention}.{name}_proj": square for name in ("q", "k", "v", "out")}
    return {
        f"model.{module}.{kind}": generate_tensor(f"{module}.{kind}", shape)
        for module, shape in shapes.items()
        for kind in ("weight", "bias")
        if kind == "weight" or not ("embed" in module or module.endswith("k_proj"))
    }


def write_tiny_checkpoint(directory):
    """Return the paths of the checkpoint's files by name."""
    directory.mkdir(parents=True, exist_ok=True)
    tokenizer = build_tokenizer()
    tokenizer.save(str(directory / "tokenizer.json"))
    save_file(generate_tensors(), directory / "model.safetensors")
    configuration = {"vocab_size": VOCABULARY_SIZE, "num_mel_bins": MEL_BIN_COUNT, "d_model": HIDDEN_SIZE}
    for stack in ("encoder", "decoder"):
        configuration |= {
            f"{stack}_layers": 1,
            f"{stack}_attention_heads": 2,
            f"{stack}_ffn_dim": HIDDEN_SIZE,
        }
    generation = {
        "suppress_tokens": [],
        "begin_suppress_tokens": [tokenizer.token_to_id("<|endoftext|>")],
        "alignment_heads": [[0, 0]],
        "lang_to_id": {f"<|{code}|>": tokenizer.token_to_id(f"<|{code}|>") for code in LANGUAGES},
    }
    (directory / "config.json").write_text(json.dumps(configuration))
    (directory / "generation_config.json").write_text(json.dumps(generation))
    return {path.name: path for path in directory.iterdir()}

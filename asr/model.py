"""The directory of a letter model: finding one, and reading and writing its configuration."""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from asr.alphabet import Alphabet
from asr.errors import ModelError
from languages import get_language

SHIPPED_MODEL_DIRECTORY = Path(__file__).parent / "models"
CONFIGURATION_FILENAME = "model.json"
HEAD_FILENAME = "head.onnx"
LANGUAGE_MODEL_FILENAME = "trigram.npz"
# A model directory that holds this file uses it instead of the downloaded encoder.
ENCODER_FILENAME = "encoder.onnx"
TOKENS_FILENAME = "tokens.txt"  # Of an exported model; see asr.exported_model.
DEFAULT_MODEL_NAME = "default"


@dataclass(frozen=True, slots=True)
class ModelConfiguration:
    name: str
    language: str
    alphabet: Alphabet
    encoder_layers: tuple[int, ...]
    search_options: dict[str, Any]  # Fields of asr.decoder.beam_search.SearchOptions.
    # A model without a head of its own uses that of this language's model, with these letters renamed.
    head_language: str = ""
    head_letters: dict[str, str] = field(default_factory=dict)


def list_letter_languages() -> list[str]:
    return sorted(_list_default_models())


def has_letter_model(language_code: str) -> bool:
    return get_language(language_code).code in _list_default_models()


def find_model(language_code: str, model: str | Path | None = None) -> Path:
    """Return the directory of `model`, which is a path or DEFAULT_MODEL_NAME."""
    if model not in (None, DEFAULT_MODEL_NAME):
        directory = Path(str(model))
        if not (directory / CONFIGURATION_FILENAME).is_file():
            raise ModelError(
                f"Unknown model {str(model)!r}: expected {DEFAULT_MODEL_NAME!r} or a directory "
                f"that contains {CONFIGURATION_FILENAME}"
            )
        return directory
    models = _list_default_models()
    code = get_language(language_code).code
    if code not in models:
        raise ModelError(
            f"No letter model for the language {language_code!r}. "
            f"Languages with one: {', '.join(sorted(models))}"
        )
    return models[code]


def read_configuration(directory: Path) -> ModelConfiguration:
    path = directory / CONFIGURATION_FILENAME
    try:
        values = json.loads(path.read_bytes())
        letters, aliases = values["alphabet"]["letters"], values["alphabet"]["aliases"]
        alphabet = Alphabet(tuple(letters), tuple((spelling, letter) for spelling, letter in aliases))
        layers = tuple(values["encoder_layers"])
        return ModelConfiguration(**values | {"alphabet": alphabet, "encoder_layers": layers})
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError(f"{path}: invalid model configuration ({error!r})") from error


def write_configuration(configuration: ModelConfiguration, directory: Path) -> None:
    text = json.dumps(asdict(configuration), indent=2, ensure_ascii=False)
    (directory / CONFIGURATION_FILENAME).write_text(text + "\n", encoding="utf-8")


def _list_default_models() -> dict[str, Path]:
    """Map language codes to directories. RAADI_MODEL_DIRECTORY overrides the shipped models."""
    parents = [SHIPPED_MODEL_DIRECTORY]
    if custom_directory := os.environ.get("RAADI_MODEL_DIRECTORY"):
        parents.append(Path(custom_directory))
    paths = (path for parent in parents for path in parent.glob(f"*/{CONFIGURATION_FILENAME}"))
    return {path.parent.name: path.parent for path in paths}

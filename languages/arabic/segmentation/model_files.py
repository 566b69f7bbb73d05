"""Save and load a segmenter as NumPy arrays and JSON, without pickle."""

import json
import zipfile
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from languages.arabic.segmentation.features import LinearModel
from languages.arabic.segmentation.grammars import Grammar
from languages.arabic.segmentation.lexicon import Lexicon
from languages.arabic.segmentation.segmenter import Segmenter
from languages.errors import LanguageError

SHIPPED_MODEL_DIRECTORY = Path(__file__).with_name("models")
_FILE_NAME = "segmenter.npz"
_MODEL_NAMES = ("splitter_model", "tagger_model", "unit_model")
_MAX_QUANTIZED_WEIGHT = 127


def save_segmenter(segmenter: Segmenter, directory: Path) -> None:
    """Write `segmenter` to `directory`, with its feature weights quantized to 8 bits."""
    symbols = {method: grammar.symbols for method, grammar in segmenter.grammars.items()}
    tables = json.dumps({"lexicon": asdict(segmenter.lexicon), "symbols": symbols}, ensure_ascii=False)
    arrays: dict[str, Any] = {"tables": np.frombuffer(tables.encode(), np.uint8)}
    for name in _MODEL_NAMES:
        model = getattr(segmenter, name)
        scale = np.abs(model.weights).max() / _MAX_QUANTIZED_WEIGHT
        arrays[f"{name}.keys"] = model.keys
        arrays[f"{name}.weights"] = np.round(model.weights / scale).astype(np.int8)
        arrays[f"{name}.scale"] = scale
        arrays[f"{name}.transitions"] = model.transitions
    for method, grammar in segmenter.grammars.items():
        arrays[f"{method}.transitions"] = grammar.transitions
        arrays[f"{method}.emissions"] = grammar.emissions
    directory.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(directory / _FILE_NAME, **arrays)


@lru_cache(2)
def load_segmenter(directory: Path = SHIPPED_MODEL_DIRECTORY) -> Segmenter:
    try:
        with np.load(directory / _FILE_NAME, allow_pickle=False) as arrays:
            tables = json.loads(arrays["tables"].tobytes())
            models = {
                name: LinearModel(
                    arrays[f"{name}.keys"],
                    arrays[f"{name}.weights"] * np.float32(arrays[f"{name}.scale"]),
                    arrays[f"{name}.transitions"],
                )
                for name in _MODEL_NAMES
            }
            grammars = {
                method: Grammar(symbols, arrays[f"{method}.transitions"], arrays[f"{method}.emissions"])
                for method, symbols in tables["symbols"].items()
            }
    except (FileNotFoundError, KeyError, ValueError, EOFError, zipfile.BadZipFile) as error:
        raise LanguageError(f"{directory} has no readable {_FILE_NAME}") from error
    return Segmenter(Lexicon(**tables["lexicon"]), grammars=grammars, **models)

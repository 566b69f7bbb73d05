"""Which model a language code and a `--model` value select. Nothing here loads or downloads one."""

import os
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from asr.errors import ModelError
from asr.model import (
    CONFIGURATION_FILENAME,
    DEFAULT_MODEL_NAME,
    TOKENS_FILENAME,
    find_model,
    list_letter_languages,
    read_configuration,
)
from asr.whisper.cache import list_whisper_names
from languages import get_language

UNDETERMINED_LANGUAGE = "und"  # The ISO 639 code. It selects detection per segment.
PRIMARY_LANGUAGE = "so"  # That of speech in which the detector recognizes no other language.
WHISPER_LANGUAGES = ("ar", "fr")
DEFAULT_WHISPER_NAME = "whisper-large-v3-turbo"
WHISPER_WEIGHTS_FILENAME = "model.bin"


class ModelKind(Enum):
    LETTER = auto()
    EXPORTED = auto()
    WHISPER = auto()
    MIXED = auto()


@dataclass(frozen=True, slots=True)
class ModelSelection:
    """`source` is a path or the name of a pinned Whisper model. For MIXED it is the Whisper model."""

    kind: ModelKind
    language_code: str
    source: str


def has_model(language_code: str) -> bool:
    return get_language(language_code).code in (*_list_languages(), UNDETERMINED_LANGUAGE)


def get_default_whisper() -> str:
    return os.environ.get("RAADI_WHISPER_MODEL") or DEFAULT_WHISPER_NAME


def select_model(language_code: str, model: str | Path | None = None) -> ModelSelection:
    code = get_language(language_code).code
    if model in (None, DEFAULT_MODEL_NAME):
        return _select_default_model(code)
    source, kind = str(model), _get_kind(str(model))
    if code == UNDETERMINED_LANGUAGE:
        if kind != ModelKind.WHISPER:
            raise ModelError(f"The model {source} decodes one language: name it with --language")
        kind = ModelKind.MIXED
    elif kind == ModelKind.LETTER:
        model_language = read_configuration(Path(source)).language
        if get_language(model_language).code != code:
            raise ModelError(
                f"The model {source} is for the language {model_language!r}, not {language_code!r}"
            )
    return ModelSelection(kind, code, source)


def _select_default_model(code: str) -> ModelSelection:
    if code in list_letter_languages():
        return ModelSelection(ModelKind.LETTER, code, str(find_model(code)))
    if code in WHISPER_LANGUAGES:
        return ModelSelection(ModelKind.WHISPER, code, get_default_whisper())
    if code == UNDETERMINED_LANGUAGE:
        return ModelSelection(ModelKind.MIXED, code, get_default_whisper())
    raise ModelError(
        f"No speech model for the language {code!r}. Languages with a model: {', '.join(_list_languages())}"
    )


def _get_kind(source: str) -> ModelKind:
    path = Path(source)
    if source in list_whisper_names() or (path / WHISPER_WEIGHTS_FILENAME).is_file():
        return ModelKind.WHISPER
    if (path / CONFIGURATION_FILENAME).is_file():
        return ModelKind.LETTER
    if (path / TOKENS_FILENAME).is_file() or (path.suffix == ".onnx" and path.is_file()):
        return ModelKind.EXPORTED
    names = ", ".join([DEFAULT_MODEL_NAME, *list_whisper_names()])
    raise ModelError(
        f"Unknown model {source!r}: expected one of {names}, or a directory that contains "
        f"{CONFIGURATION_FILENAME}, {TOKENS_FILENAME} or {WHISPER_WEIGHTS_FILENAME}"
    )


def _list_languages() -> list[str]:
    return sorted({*list_letter_languages(), *WHISPER_LANGUAGES})

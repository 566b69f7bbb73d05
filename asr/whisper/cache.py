"""The pinned Whisper models, and their converted forms in the per-user cache."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from asr.errors import ModelError
from asr.hub.installation import install_snapshot
from asr.hub.snapshot import Snapshot

# Increment when the conversion changes.
CONVERSION_VERSION = 1


def list_whisper_names() -> list[str]:
    return list(_read_pins())


def get_snapshot(name: str) -> Snapshot:
    return Snapshot.from_pins(_read_pins()[name], download_argument=name)


def get_converted_directory(snapshot: Snapshot) -> Path:
    return snapshot.directory / f"int8-{CONVERSION_VERSION}"


def find_whisper(source: str) -> Path:
    """Return the directory of `source`: a pinned model's name, or a CTranslate2 model's directory."""
    if source in list_whisper_names():
        return install_whisper(get_snapshot(source))
    if not Path(source).is_dir():
        names = ", ".join(list_whisper_names())
        raise ModelError(f"Unknown Whisper model {source!r}: expected a directory or one of {names}.")
    return Path(source)


def install_whisper(snapshot: Snapshot) -> Path:
    """Return the converted model's directory, after downloading and converting it if it is missing."""
    paths = {part.filename: snapshot.get_part_path(part) for part in snapshot.parts}

    def write_converted_model(output_directory: Path) -> None:
        from asr.whisper.conversion import convert_whisper

        convert_whisper(paths, output_directory)

    directory = get_converted_directory(snapshot)
    if not directory.exists():
        install_snapshot(snapshot, directory, write_converted_model)
        for path in paths.values():
            path.unlink(missing_ok=True)
    return directory


@cache
def _read_pins() -> dict[str, Any]:
    return json.loads(Path(__file__).with_name("snapshots.json").read_bytes())

"""The pinned parts of a model hub repository, and where the per-user cache keeps them."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from platformdirs import user_cache_path


@dataclass(frozen=True, slots=True)
class Part:
    """A half-open byte range of the repository's file `filename`."""

    name: str
    start: int
    end: int
    sha256: str
    filename: str = "model.safetensors"

    @property
    def size(self) -> int:
        return self.end - self.start


@dataclass(frozen=True)
class Snapshot:
    """The parts of one revision that Raadi uses, each stored as one file in `directory`."""

    repository: str
    revision: str
    parts: tuple[Part, ...]
    directory: Path
    # What `raadi model download` needs after it to select this snapshot.
    download_argument: str = ""

    @classmethod
    def from_pins(cls, pins: dict[str, Any], download_argument: str = "") -> Self:
        parts = tuple(Part(**part) for part in pins["parts"])
        directory = get_cache_directory() / f"{pins['repository'].replace('/', '--')}-{pins['revision'][:8]}"
        return cls(pins["repository"], pins["revision"], parts, directory, download_argument)

    def get_part_path(self, part: Part) -> Path:
        return self.directory / f"{part.name}.bin"


def get_cache_directory() -> Path:
    return Path(os.environ.get("RAADI_CACHE_DIRECTORY") or user_cache_path("raadi", appauthor=False))

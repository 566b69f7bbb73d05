"""The pinned byte ranges of the encoder's safetensors file, and reading tensors from them."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

HEADER_LENGTH_SIZE = 8


@dataclass(frozen=True, slots=True)
class Part:
    """A half-open byte range: the header, or all tensors whose names start with `name`."""

    name: str
    start: int
    end: int
    sha256: str

    @property
    def size(self) -> int:
        return self.end - self.start


@dataclass(frozen=True)
class Checkpoint:
    """The parts of a model hub file that Raadi uses, each stored as one file in `directory`."""

    repository: str
    revision: str
    parts: tuple[Part, ...]
    directory: Path

    @property
    def layer_count(self) -> int:
        return sum(part.name.startswith("encoder.layers.") for part in self.parts)

    def get_part_path(self, part: Part) -> Path:
        return self.directory / f"{part.name}.bin"

    def read_tensor(self, name: str) -> NDArray[np.float32]:
        part = next(part for part in self.parts if name.startswith(f"{part.name}."))
        start, end = self._header[name]["data_offsets"]
        offset = self.parts[0].end + start - part.start
        values = np.fromfile(self.get_part_path(part), "<f4", count=(end - start) // 4, offset=offset)
        return values.reshape(self._header[name]["shape"])

    @cached_property
    def _header(self) -> dict[str, Any]:
        return json.loads(self.get_part_path(self.parts[0]).read_bytes()[HEADER_LENGTH_SIZE:])


def get_pinned_checkpoint(cache_directory: Path) -> Checkpoint:
    pins = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    parts = tuple(Part(**part) for part in pins["parts"])
    directory = cache_directory / f"{pins['repository'].replace('/', '--')}-{pins['revision'][:8]}"
    return Checkpoint(pins["repository"], pins["revision"], parts, directory)

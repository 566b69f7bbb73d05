"""The pinned byte ranges of the encoder's safetensors file, and reading tensors from them."""

import json
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asr.hub.snapshot import Snapshot

HEADER_LENGTH_SIZE = 8


class Checkpoint(Snapshot):
    """The first part is the header. Each other part holds all tensors whose names start with its name."""

    @property
    def layer_count(self) -> int:
        return sum(part.name.startswith("encoder.layers.") for part in self.parts)

    def read_tensor(self, name: str) -> NDArray[np.float32]:
        part = next(part for part in self.parts if name.startswith(f"{part.name}."))
        start, end = self._header[name]["data_offsets"]
        offset = self.parts[0].end + start - part.start
        values = np.fromfile(self.get_part_path(part), "<f4", count=(end - start) // 4, offset=offset)
        return values.reshape(self._header[name]["shape"])

    @cached_property
    def _header(self) -> dict[str, Any]:
        return json.loads(self.get_part_path(self.parts[0]).read_bytes()[HEADER_LENGTH_SIZE:])

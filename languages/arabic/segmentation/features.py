"""Hashed feature templates over rows of attributes, and the linear models that score them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from struct import pack
from zlib import crc32

import numpy as np

# A template may look this many rows to either side.
WINDOW = 3
_BLOCK_ROW_COUNT = 2048
_BUCKET_SHIFT = 14
_TEMPLATE_PART = re.compile(r"([a-z_\d]+)([-+]\d)?")


def hash_attributes(values: Sequence[object]) -> bytes:
    """Return one row of attributes, each hashed to 32 bits in the same way on every platform."""
    fields = "\0".join(map(str, values)).encode(errors="replace").split(b"\0")
    return pack(f"<{len(values)}I", *map(crc32, fields[: len(values)]))


class FeatureTemplates:
    """Conjunctions of attributes. "tag-1,tag" joins the previous row's tag with the current row's."""

    def __init__(self, attribute_names: str, templates: str) -> None:
        columns = {name: index for index, name in enumerate(attribute_names.split())}
        self._column_count = len(columns)
        parts = [_TEMPLATE_PART.findall(template) for template in templates.split()]
        self._offsets = np.zeros((max(map(len, parts)), len(parts)), np.int64)
        self._multipliers = np.zeros(self._offsets.shape, np.uint64)
        for template_index, template_parts in enumerate(parts):
            for part_index, (name, offset) in enumerate(template_parts):
                self._offsets[part_index, template_index] = int(offset or 0) * len(columns) + columns[name]
                seed = crc32(f"{template_parts}{part_index}".encode())
                self._multipliers[part_index, template_index] = (seed * 0x9E3779B97F4A7C15 | 1) % 2**64

    def compute_keys(self, rows: Iterable[bytes], lengths: Sequence[int]) -> np.ndarray:
        """Return a 32-bit key per row and template. `rows` holds consecutive sequences of `lengths`."""
        attributes = np.frombuffer(b"".join(rows), "<u4").reshape(-1, self._column_count)
        positions = np.arange(len(attributes)) + WINDOW * np.repeat(np.arange(1, len(lengths) + 1), lengths)
        padded = np.ones((len(attributes) + WINDOW * (len(lengths) + 1), self._column_count), np.uint64)
        padded[positions] += attributes + np.uint64(1)
        keys = np.empty((len(attributes), self._offsets.shape[1]), np.uint32)
        for start in range(0, len(keys), _BLOCK_ROW_COUNT):
            block = positions[start : start + _BLOCK_ROW_COUNT, None] * self._column_count
            hashes = np.zeros((len(block), keys.shape[1]), np.uint64)
            for offsets, multipliers in zip(self._offsets, self._multipliers, strict=True):
                hashes += padded.take(block + offsets) * multipliers
            keys[start : start + _BLOCK_ROW_COUNT] = hashes >> np.uint64(32)
        return keys


@dataclass(frozen=True)
class LinearModel:
    """A row of `weights` per sorted feature key. The last row is zero, for features that are unknown."""

    keys: np.ndarray
    weights: np.ndarray
    transitions: np.ndarray

    def score_rows(self, feature_keys: np.ndarray) -> np.ndarray:
        """Return the score of each label for each row of `feature_keys`."""
        scores = np.empty((len(feature_keys), self.weights.shape[1]), np.float32)
        for start in range(0, len(scores), _BLOCK_ROW_COUNT):
            block = feature_keys[start : start + _BLOCK_ROW_COUNT].T
            indexes = self._find_indexes(block.ravel()).reshape(block.shape)
            scores[start : start + _BLOCK_ROW_COUNT] = self.weights.take(indexes, axis=0).sum(axis=0)
        return scores

    def _find_indexes(self, queries: np.ndarray) -> np.ndarray:
        """Return each query's row of `weights`. Keys are uniform, so a bucket scan beats binary search."""
        indexes = self._bucket_starts.take(queries >> _BUCKET_SHIFT)
        pending = np.flatnonzero(self.keys.take(indexes, mode="clip") < queries)
        while len(pending):
            indexes[pending] += 1
            pending = pending[indexes[pending] < len(self.keys)]
            pending = pending[self.keys[indexes[pending]] < queries[pending]]
        indexes[self.keys.take(indexes, mode="clip") != queries] = len(self.keys)
        return indexes

    @cached_property
    def _bucket_starts(self) -> np.ndarray:
        counts = np.bincount(self.keys >> _BUCKET_SHIFT, minlength=1 << (32 - _BUCKET_SHIFT))
        return (counts.cumsum() - counts).astype(np.int32)
